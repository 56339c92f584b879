# The programs that measure and fuzz warpgrade. They are built with the tests, and never installed.
add_subdirectory(bench)
add_subdirectory(fuzz)
