// 3D, layered and cubemap arrays: their copies, textures and surfaces. With an argument, what the calls
// return for bad arguments, or what follows a bad access to a surface.
#include <cstdio>
#include <string>
#include <vector>

#define CALL(...) std::printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

constexpr int samples = 24;
const cudaChannelFormatDesc of_floats = cudaCreateChannelDesc<float>();

__host__ __device__ unsigned scramble(unsigned i) {
  i = (i + 1) * 2654435761U;
  return (i ^ i >> 15) * 2246822519U;
}

size_t at_least_one(size_t size) {
  return size == 0 ? 1 : size;
}

// A copy of a whole array of floats, which still lacks its other end.
cudaMemcpy3DParms whole(cudaExtent extent, std::vector<float>& host, bool to_array) {
  cudaMemcpy3DParms copy{};
  copy.extent = cudaExtent{extent.width, at_least_one(extent.height), at_least_one(extent.depth)};
  host.resize(copy.extent.width * copy.extent.height * copy.extent.depth);
  (to_array ? copy.srcPtr : copy.dstPtr) =
      cudaPitchedPtr{host.data(), extent.width * sizeof(float), extent.width, copy.extent.height};
  copy.kind = to_array ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  return copy;
}

// Its texels lie in [0, 1).
cudaArray_t make_array(cudaExtent extent, unsigned flags) {
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &of_floats, extent, flags);
  std::vector<float> texels;
  cudaMemcpy3DParms copy = whole(extent, texels, true);
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = (scramble(i) >> 26) / 64.0F;
  copy.dstArray = array;
  cudaMemcpy3D(&copy);
  return array;
}

void print_hash(const std::string& name, const std::vector<float>& values) {
  unsigned hash = 0;
  for (const float& value : values) hash = scramble(hash ^ reinterpret_cast<const unsigned&>(value));
  std::printf("%s: %08x\n", name.c_str(), hash);
}

void print_array(const std::string& name, cudaArray_t array) {
  cudaExtent extent{};
  cudaArrayGetInfo(nullptr, &extent, nullptr, array);
  std::vector<float> texels;
  cudaMemcpy3DParms copy = whole(extent, texels, false);
  copy.srcArray = array;
  cudaMemcpy3D(&copy);
  print_hash(name, texels);
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

enum Geometry { volume, rows, planes, cube, cubes, plane, row };
const char* const names[] = {"3D", "layered 1D", "layered 2D", "cubemap", "layered cubemap", "2D", "1D"};
const cudaExtent extents[] = {{5, 4, 3}, {5, 0, 3}, {5, 4, 3}, {4, 4, 6}, {4, 4, 12}, {8, 4, 0}, {5, 0, 0}};
const unsigned flags[] = {
    0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap, cudaArrayCubemap | cudaArrayLayered, 0, 0};

// The coordinates and the layers run from below the texture to beyond it.
__global__ void sample(cudaTextureObject_t texture, Geometry geometry, float scale, float* out) {
  const int i = threadIdx.x;
  const auto at = [&](int axis) { return (scramble(i + 99 * axis) % 1000 * 0.00171F - 0.35F) * scale; };
  const auto towards = [&](int axis) { return scramble(i + 99 * axis) % 1000 * 0.002F - 1; };
  const int layer = i % 6 - 1;
  if (geometry == volume) out[i] = tex3D<float>(texture, at(0), at(1), at(2));
  if (geometry == rows) out[i] = tex1DLayered<float>(texture, at(0), layer);
  if (geometry == planes) out[i] = tex2DLayered<float>(texture, at(0), at(1), layer);
  if (geometry == cube) out[i] = texCubemap<float>(texture, towards(0), towards(1), towards(2));
  if (geometry == cubes)
    out[i] = texCubemapLayered<float>(texture, towards(0), towards(1), towards(2), i % 3);
  if (geometry == plane) {
    const float4 near = tex2Dgather<float4>(texture, at(0), at(1));
    out[i] = near.x + 64 * (near.y + 64 * (near.z + 64 * near.w));
  }
}

void sample_textures(float* out) {
  for (const Geometry geometry : {volume, rows, planes, cube, cubes, plane}) {
    const cudaArray_t array =
        make_array(extents[geometry], flags[geometry] | (geometry == plane ? cudaArrayTextureGather : 0));
    const cudaResourceDesc resource = resource_of(array);
    for (int mode = 0; mode < 16; ++mode) {
      cudaTextureDesc how{};
      for (auto& axis : how.addressMode) axis = static_cast<cudaTextureAddressMode>(mode % 4);
      how.filterMode = static_cast<cudaTextureFilterMode>(mode / 4 % 2);
      how.normalizedCoords = mode / 8;
      cudaTextureObject_t texture = 0;
      cudaCreateTextureObject(&texture, &resource, &how, nullptr);
      sample<<<1, samples>>>(texture, geometry, how.normalizedCoords ? 1 : 4, out);
      float values[samples];
      cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
      std::printf("%s address %d filter %d normalised %d: ~ 0 %g", names[geometry], mode % 4, how.filterMode,
                  how.normalizedCoords, how.filterMode == cudaFilterModeLinear ? 1.0 / 128 : 1e-9);
      for (const float value : values) std::printf(" %.9g", value);
      std::printf("\n");
      cudaDestroyTextureObject(texture);
    }
    cudaFreeArray(array);
  }
}

template <cudaSurfaceBoundaryMode mode>
__device__ float read_surface(cudaSurfaceObject_t surface, Geometry geometry, int x, int y, int z) {
  if (geometry == volume) return surf3Dread<float>(surface, x, y, z, mode);
  if (geometry == rows) return surf1DLayeredread<float>(surface, x, z, mode);
  if (geometry == planes) return surf2DLayeredread<float>(surface, x, y, z, mode);
  if (geometry == cube) return surfCubemapread<float>(surface, x, y, z, mode);
  return geometry == plane ? surf2Dread<float>(surface, x, y, mode) : surf1Dread<float>(surface, x, mode);
}

template <cudaSurfaceBoundaryMode mode>
__global__ void read_around(cudaSurfaceObject_t surface, Geometry geometry, float* out) {
  const int i = threadIdx.x;
  out[i] = read_surface<mode>(surface, geometry, 4 * (i % 7 - 1), i * 5 % 6 - 1, i % 5 - 1);
}

template <cudaSurfaceBoundaryMode mode>
__global__ void write_at(cudaSurfaceObject_t surface, Geometry geometry, int x, int y, int z, float value) {
  if (geometry == volume) surf3Dwrite(value, surface, x, y, z, mode);
  if (geometry == rows) surf1DLayeredwrite(value, surface, x, z, mode);
  if (geometry == planes) surf2DLayeredwrite(value, surface, x, y, z, mode);
  if (geometry == cube) surfCubemapwrite(value, surface, x, y, z, mode);
  if (geometry == plane) surf2Dwrite(value, surface, x, y, mode);
  if (geometry == row) surf1Dwrite(value, surface, x, mode);
}

// Other widths than the element's.
__global__ void mix_widths(cudaSurfaceObject_t surface) {
  const uchar4 bytes = surf2Dread<uchar4>(surface, 4, 0);
  surf2Dwrite(make_ushort2(bytes.w, bytes.z), surface, 8, 1);
  surf2Dwrite(surf2Dread<float4>(surface, 0, 2), surface, 0, 3);
  surf2Dwrite(surf2Dread<unsigned char>(surface, 3, 0), surface, 1, 1);
  surf2Dwrite(surf2Dread<long long>(surface, 8, 0), surface, 8, 2);
}

void use_surfaces(float* out) {
  for (const Geometry geometry : {volume, rows, planes, cube, plane, row}) {
    const std::string name = std::string(names[geometry]) + " surface";
    const cudaArray_t array = make_array(extents[geometry], flags[geometry] | cudaArraySurfaceLoadStore);
    const cudaResourceDesc resource = resource_of(array);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    for (const auto kernel : {read_around<cudaBoundaryModeClamp>, read_around<cudaBoundaryModeZero>}) {
      float values[samples];
      kernel<<<1, samples>>>(surface, geometry, out);
      cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
      std::printf("%s read:", name.c_str());
      for (const float value : values) std::printf(" %g", 64 * value);
      std::printf("\n");
    }
    write_at<cudaBoundaryModeTrap><<<1, 1>>>(surface, geometry, 8, 1, 2, 7);
    write_at<cudaBoundaryModeZero><<<1, 1>>>(surface, geometry, 32, 1, 1, 8);
    print_array(name + " written", array);
    write_at<cudaBoundaryModeClamp><<<1, 1>>>(surface, geometry, 40, -3, 1, 9);
    print_array(name + " written with clamping", array);
    if (geometry == plane) {
      mix_widths<<<1, 1>>>(surface);
      print_array(name + " in other widths", array);
    }
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(array);
  }
}

// From an array to pitched memory, within that, to another array, and between arrays.
void copy_boxes() {
  const cudaArray_t first = make_array({5, 4, 3}, 0);
  const cudaArray_t second = make_array({6, 5, 4}, 0);
  cudaPitchedPtr pitched{};
  cudaMalloc3D(&pitched, {28, 6, 5});
  std::printf("cudaMalloc3D: %zu %zu %zu\n", pitched.pitch, pitched.xsize, pitched.ysize);
  cudaMemset3D(pitched, 0, {28, 6, 5});
  cudaMemset3DAsync(pitched, 0x3c, {8, 2, 4});
  cudaMemcpy3DParms copy{first, {1, 1, 1}, {}, nullptr, {1, 2, 0}, pitched, {3, 2, 2}, cudaMemcpyDefault};
  CALL(cudaMemcpy3D(&copy));
  copy = cudaMemcpy3DParms{nullptr,    {0, 1, 0}, pitched,    nullptr,
                           {12, 0, 3}, pitched,   {16, 3, 2}, cudaMemcpyDeviceToDevice};
  CALL(cudaMemcpy3DAsync(&copy));
  copy = cudaMemcpy3DParms{nullptr,   {2, 0, 1}, pitched,   second,
                           {1, 0, 0}, {},        {5, 5, 4}, cudaMemcpyDeviceToDevice};
  CALL(cudaMemcpy3D(&copy));
  print_array("from pitched memory", second);
  copy = cudaMemcpy3DParms{second, {2, 1, 2}, {}, first, {0, 1, 1}, {}, {4, 3, 2}, cudaMemcpyDeviceToDevice};
  CALL(cudaMemcpy3D(&copy));
  print_array("between arrays", first);
  const cudaArray_t flat[] = {make_array({5, 4, 0}, 0), make_array({7, 3, 0}, 0)};
  CALL(cudaMemcpy2DArrayToArray(flat[0], 4, 2, flat[1], 8, 1, 12, 2));
  print_array("between 2D arrays", flat[0]);
  for (const cudaArray_t array : {first, second, flat[0], flat[1]}) cudaFreeArray(array);
  cudaFree(pitched.ptr);
}

void make_errors() {
  cudaArray_t array = nullptr;
  CALL(cudaMalloc3DArray(&array, &of_floats, {0, 4, 4}));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 0, 4}));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 4, 0}, cudaArrayLayered));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 4, 3000}, cudaArrayLayered));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 4, 20000}));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 5, 6}, cudaArrayCubemap));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 4, 12}, cudaArrayCubemap));
  CALL(cudaMalloc3DArray(&array, &of_floats, {4, 4, 4}, cudaArrayTextureGather));
  CALL(cudaMallocArray(&array, &of_floats, 4, 4, cudaArrayLayered));
  array = make_array({5, 4, 3}, 0);
  std::vector<float> host;
  const auto copy_with = [&](auto change) {
    cudaMemcpy3DParms copy = whole({5, 4, 3}, host, true);
    host.resize(1000);
    copy.srcPtr.ptr = host.data();
    copy.dstArray = array;
    change(copy);
    return cudaMemcpy3D(&copy);
  };
  CALL(copy_with([](auto& copy) { copy.extent.width = 20; }));
  CALL(copy_with([](auto& copy) { copy.extent.depth = 0; }));
  CALL(copy_with([](auto& copy) { copy.dstPos.z = 1; }));
  CALL(copy_with([](auto& copy) { copy.dstPos.y = 1; }));
  CALL(copy_with([](auto& copy) { copy.srcPtr.pitch = 5; }));
  CALL(copy_with([](auto& copy) { copy.srcPtr.ysize = 2; }));
  CALL(copy_with([](auto& copy) { copy.dstPtr = copy.srcPtr; }));
  CALL(copy_with([](auto& copy) { copy.dstArray = nullptr; }));
  CALL(copy_with([](auto& copy) { copy.kind = cudaMemcpyDeviceToHost; }));
  cudaSurfaceObject_t surface = 0;
  const cudaResourceDesc without_flag = resource_of(array);
  CALL(cudaCreateSurfaceObject(&surface, &without_flag));
  write_at<cudaBoundaryModeTrap><<<1, 1>>>(surface, volume, 4, 0, 0, 1);
  CALL(cudaDeviceSynchronize());
  print_array("written without the flag", array);
}

void trap_at(int x) {
  const cudaResourceDesc resource = resource_of(make_array({5, 4, 0}, cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &resource);
  write_at<cudaBoundaryModeTrap><<<1, 1>>>(surface, plane, x, 0, 0, 1);
  CALL(cudaDeviceSynchronize());
}

int main(int count, char** arguments) {
  const std::string part = count > 1 ? arguments[1] : "";
  if (part == "errors") make_errors();
  if (part == "outside") trap_at(20);
  if (part == "misaligned") trap_at(3);
  if (!part.empty()) return 0;
  float* out = nullptr;
  cudaMalloc(&out, samples * sizeof(float));
  copy_boxes();
  sample_textures(out);
  use_surfaces(out);
  cudaFree(out);
}
