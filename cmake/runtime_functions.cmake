# Lists every function of the toolkit's runtime, for the stand-in to export.
file(READ ${WARPGRADE_CUDA_INCLUDE}/cuda_runtime_api.h header)
string(REGEX MATCHALL "CUDARTAPI cuda[A-Za-z0-9_]+|cuda[A-Za-z]+_v[23]" functions "${header}")
list(TRANSFORM functions REPLACE "CUDARTAPI " "")
list(APPEND functions cudaProfilerStart cudaProfilerStop
  # What nvcc's generated code calls.
  __cudaRegisterFatBinary __cudaRegisterFatBinaryEnd __cudaUnregisterFatBinary __cudaRegisterFunction __cudaRegisterVar
  __cudaRegisterManagedVar __cudaInitModule __cudaGetKernel __cudaLaunchKernel)
# These return more than a word or take large structs, and are written out.
list(REMOVE_ITEM functions cudaGetErrorString cudaGetErrorName cudaCreateChannelDesc
  cudaMalloc3D cudaMalloc3DArray cudaMemset3D cudaMemset3DAsync)
# CUDA_API_PER_THREAD_DEFAULT_STREAM gives the calls that use a stream other names.
set(with_stream ${functions})
list(FILTER with_stream INCLUDE REGEX "Memcpy|Memset|Async|Stream|Launch|EventRecord|GraphUpload|InstantiateWithParams")
foreach(name ${with_stream})
  list(APPEND functions ${name}_ptds ${name}_ptsz)
endforeach()
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE "(.+)" "RUNTIME_FUNCTION(\\1)")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/drivers/simulator/runtime_functions.inc CONTENT "@functions@\n" @ONLY)
