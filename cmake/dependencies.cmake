# Everything that warpgrade links. `./dev build` installs these.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(SQLITECPP_LIBRARY SQLiteCpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
find_package(date REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

foreach(package yaml-cpp muparser re2 libarchive libseccomp libsodium libutf8proc icu-uc icu-i18n libelf libdw libpng)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
endforeach()
include(cmake/libarchive.cmake)

# NVIDIA's shared runtime is not linked: it is loaded when a GPU is used.
find_path(WARPGRADE_CUDA_INCLUDE cuda_runtime_api.h REQUIRED
  HINTS ${WARPGRADE_CUDA_ROOT} ENV CUDA_HOME /usr/local/cuda
  PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${WARPGRADE_CUDA_INCLUDE})
# The simulator takes the texts of error codes from it.
find_library(WARPGRADE_CUDART_STATIC libcudart_static.a REQUIRED HINTS ${WARPGRADE_CUDA_INCLUDE}/.. PATH_SUFFIXES lib64 lib)
