warpgrade_embed(task/*.cu.in)
warpgrade_library(task wg_protocol Boost::headers PkgConfig::yaml-cpp PkgConfig::muparser PkgConfig::libdw cuda_headers)
