// Every checker, once. CHECKER(name) stands for checkers/name.cpp, which defines subscribe_name(Observers&).
// Observers of one event are called in this order.

CHECKER(barriers)
CHECKER(bounds)
CHECKER(copies_in_flight)
CHECKER(costs)
CHECKER(endless_waits)
CHECKER(leaks)
CHECKER(matrices)
CHECKER(peer_access)
CHECKER(races)
CHECKER(stream_races)
CHECKER(uninitialized)
