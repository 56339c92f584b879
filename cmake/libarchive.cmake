# Debian 12's shared libarchive needs glibc 2.36 for one function, and would keep warpgrade from starting on
# Ubuntu 22.04. So its static library is linked where that is possible, and the function comes from libsodium.
list(TRANSFORM libarchive_STATIC_LIBRARIES REPLACE "^archive$" libarchive.a OUTPUT_VARIABLE names)
set(libraries)
foreach(name IN LISTS names)
  find_library(WARPGRADE_LIBRARY_${name} ${name} HINTS ${libarchive_LIBDIR})
  if(NOT WARPGRADE_LIBRARY_${name})
    return()
  endif()
  list(APPEND libraries ${WARPGRADE_LIBRARY_${name}})
endforeach()

add_library(arc4random STATIC ${PROJECT_SOURCE_DIR}/packaging/arc4random.c)
target_link_libraries(arc4random PRIVATE PkgConfig::libsodium)
set_target_properties(PkgConfig::libarchive PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries};arc4random")
