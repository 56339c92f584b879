# The programs that measure and fuzz warpgrade. They are built with the tests, and never installed.
if(NOT WARPGRADE_TESTS)
  return()
endif()

warpgrade_library(bench wg_cli)
target_compile_definitions(wg_bench PRIVATE
  WARPGRADE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WARPGRADE_CUDA_ROOT="${WARPGRADE_CUDA_ROOT}")
warpgrade_program(warpgrade-bench bin bench/main.cpp wg_bench CLI11::CLI11)
target_compile_options(warpgrade-bench PRIVATE -O0)
add_dependencies(warpgrade-bench warpgrade)

warpgrade_embed(fuzz/seeds/runtime.ptx)
warpgrade_library(fuzz wg_sim)
target_link_libraries(test_cases PUBLIC wg_fuzz)

if(WARPGRADE_SANITIZE)
  # Tracing every comparison pays in the parser, and would slow the simulator too much.
  target_compile_options(wg_ptx PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  target_compile_options(wg_sim PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  warpgrade_program(warpgrade-fuzz bin fuzz/main.cpp wg_fuzz)
  target_link_options(warpgrade-fuzz PRIVATE -fsanitize=fuzzer)
endif()
