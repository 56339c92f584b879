warpgrade_embed(task/*.cu.in)
warpgrade_library(task wg_protocol Boost::headers PkgConfig::yaml-cpp PkgConfig::muparser ${re2_LINK_LIBRARIES} PkgConfig::libdw cuda_headers)
