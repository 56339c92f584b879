// Every checker, once. CHECKER(name) stands for checkers/name.cpp, which defines subscribe_name(Observers&).
// Observers of one event are called in this order.

CHECKER(barriers)
CHECKER(bounds)
CHECKER(costs)
CHECKER(leaks)
CHECKER(peer_access)
CHECKER(races)
CHECKER(stream_races)
CHECKER(uninitialized)
