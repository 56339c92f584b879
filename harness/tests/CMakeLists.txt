find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${doctest_DIR}/doctest.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "main\\.cpp$|/programs/[^/]*$|/course_folders/")
add_library(test_cases OBJECT ${sources})
target_link_libraries(test_cases PUBLIC wg_cli wg_fuzz doctest::doctest rapidcheck)
target_compile_definitions(test_cases PRIVATE WARPGRADE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(test_cases PRIVATE -O0)
target_precompile_headers(test_cases PRIVATE support/testing.hpp)
warpgrade_group_by_folder(test_cases)

# Beside warpgrade itself, so that it finds the same helpers.
warpgrade_program(warpgrade-tests bin main.cpp test_cases)
target_compile_options(warpgrade-tests PRIVATE -O0)
add_dependencies(warpgrade-tests warpgrade)
# What the tests run inside a sandbox.
warpgrade_program(trespasser test-programs system/sandbox/programs/trespasser.cpp)
target_compile_options(trespasser PRIVATE -O0)
add_library(mock-runtime MODULE judge/gpu/programs/mock_runtime.cpp)
target_link_libraries(mock-runtime PRIVATE warpgrade_options cuda_headers)
set_target_properties(mock-runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-programs)
add_dependencies(warpgrade-tests trespasser mock-runtime)

set(test_properties SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 900)
doctest_discover_tests(warpgrade-tests TEST_SPEC * --test-suite-exclude=slow PROPERTIES ${test_properties} LABELS quick)
doctest_discover_tests(warpgrade-tests TEST_SPEC * --test-suite=slow PROPERTIES ${test_properties} LABELS slow)
