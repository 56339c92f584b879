warpgrade_library(system Boost::filesystem ${CSV_LIBRARY}
  PkgConfig::libarchive PkgConfig::libseccomp PkgConfig::libsodium PkgConfig::libutf8proc PkgConfig::icu-uc PkgConfig::icu-i18n)
# Boost looks for vfork only in POSIX, which has dropped it. Linux keeps it.
target_compile_definitions(wg_system PRIVATE BOOST_POSIX_HAS_VFORK=1)
set_source_files_properties(toolkit.cpp PROPERTIES COMPILE_DEFINITIONS WARPGRADE_CUDA_ROOT="${WARPGRADE_CUDA_ROOT}"
  COMPILE_OPTIONS "-isystem;${WARPGRADE_CUDA_INCLUDE}")
