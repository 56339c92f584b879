warpgrade_library(bench wg_cli)
target_compile_definitions(wg_bench PRIVATE
  WARPGRADE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WARPGRADE_CUDA_ROOT="${WARPGRADE_CUDA_ROOT}")
warpgrade_program(warpgrade-bench bin main.cpp wg_bench CLI11::CLI11)
target_compile_options(warpgrade-bench PRIVATE -O0)
add_dependencies(warpgrade-bench warpgrade)
