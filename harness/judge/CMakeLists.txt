warpgrade_embed(judge/compile/shims/*.cuh)
warpgrade_library(judge wg_task PkgConfig::libelf cuda_headers)
set_source_files_properties(compile/toolkit.cpp PROPERTIES COMPILE_DEFINITIONS WARPGRADE_CUDA_ROOT="${WARPGRADE_CUDA_ROOT}")
