warpgrade_embed(judge/compile/shims/*.cuh)
warpgrade_embed(judge/compile/*.cpp.in)
warpgrade_library(judge wg_task PkgConfig::libelf PkgConfig::libpng cuda_headers)
