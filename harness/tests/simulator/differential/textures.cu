// Texture objects on linear memory, pitched memory and arrays, with every filter and address mode.
#include <string>

#include "results.cuh"

constexpr int width = 8;
constexpr int height = 4;

template <typename T>
cudaResourceDesc array_of(const std::vector<T>& texels, int rows) {
  cudaResourceDesc resource{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, width, rows);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), width * sizeof(T), width * sizeof(T),
                      rows == 0 ? 1 : rows, cudaMemcpyHostToDevice);
  return resource;
}

cudaTextureObject_t make_texture(const cudaResourceDesc& resource, int address, int filter, int normalised,
                                 cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = static_cast<cudaTextureAddressMode>(address);
  sampling.filterMode = static_cast<cudaTextureFilterMode>(filter);
  sampling.normalizedCoords = normalised;
  sampling.readMode = read;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

// From below the texture to beyond it.
__device__ float coordinate(int i, int extent, bool normalised) {
  return (scramble(i) % 1000 * 0.0031F - 1.05F) * (normalised ? 1 : extent);
}

// Weights have eight bits, and the texels lie in [0, 1).
void sample_all_modes(const std::string& name, const cudaResourceDesc& resource, int dimensions) {
  for (int mode = 0; mode < 16; ++mode) {
    const int filter = mode / 4 % 2;
    const bool normalised = mode >= 8;
    const cudaTextureObject_t texture = make_texture(resource, mode % 4, filter, normalised);
    const std::string title = name + " address " + std::to_string(mode % 4) + " filter " +
                              std::to_string(filter) + " normalised " + std::to_string(normalised);
    near(
        title.c_str(), 0, filter == 1 ? 1.0 / 256 : 1e-9,
        [=] __device__(int i) {
          const float x = coordinate(i, width, normalised);
          return dimensions == 1 ? tex1D<float>(texture, x)
                                 : tex2D<float>(texture, x, coordinate(i + 99, height, normalised));
        },
        24);
    cudaDestroyTextureObject(texture);
  }
}

int main() {
  std::vector<float> reals;
  std::vector<uchar4> colours;
  std::vector<short> levels;
  for (int i = 0; i < width * height; ++i) {
    reals.push_back(scramble(i) % 64 / 64.0F);
    colours.push_back(make_uchar4(i, 255 - i, scramble(i), 7));
    levels.push_back(static_cast<short>(scramble(i)));
  }
  const cudaResourceDesc arrays[] = {array_of(reals, 0), array_of(reals, height), array_of(colours, height),
                                     array_of(levels, height)};
  sample_all_modes("1D array", arrays[0], 1);
  sample_all_modes("2D array", arrays[1], 2);
  const cudaTextureObject_t bytes = make_texture(arrays[2], cudaAddressModeClamp, 0, 0);
  const cudaTextureObject_t fractions =
      make_texture(arrays[2], cudaAddressModeClamp, 1, 0, cudaReadModeNormalizedFloat);
  const cudaTextureObject_t shorts = make_texture(arrays[3], cudaAddressModeBorder, 0, 0);
  const cudaTextureObject_t signed_fractions =
      make_texture(arrays[3], cudaAddressModeClamp, 0, 0, cudaReadModeNormalizedFloat);
  exact("uchar4", [=] __device__(int i) {
    const uchar4 c = tex2D<uchar4>(bytes, i % 9, i / 9);
    return c.x + 256 * (c.y + 256 * (c.z + 256 * c.w));
  });
  exact("short", [=] __device__(int i) { return tex2D<short>(shorts, i % 9, i / 9); });
  near("normalised uchar4", 0, 1.0 / 256,
       [=] __device__(int i) { return tex2D<float4>(fractions, 0.6F * i, 0.3F * i).z; });
  near("normalised short", 0, 1e-7,
       [=] __device__(int i) { return tex2D<float>(signed_fractions, i % 8, i / 8); });

  cudaResourceDesc pitched{};
  auto& plane = pitched.res.pitch2D;
  pitched.resType = cudaResourceTypePitch2D;
  plane = {nullptr, cudaCreateChannelDesc<float>(), width, height};
  cudaMallocPitch(&plane.devPtr, &plane.pitchInBytes, width * sizeof(float), height);
  cudaMemcpy2D(plane.devPtr, plane.pitchInBytes, reals.data(), width * sizeof(float), width * sizeof(float),
               height, cudaMemcpyHostToDevice);
  sample_all_modes("pitched", pitched, 2);

  cudaResourceDesc linear{};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {plane.devPtr, cudaCreateChannelDesc<float>(), width * sizeof(float)};
  const cudaTextureObject_t row = make_texture(linear, cudaAddressModeClamp, 0, 0);
  near("linear", 0, 1e-9, [=] __device__(int i) { return tex1Dfetch<float>(row, i - 2); });

  cudaFree(plane.devPtr);
  for (const cudaResourceDesc& resource : arrays) cudaFreeArray(resource.res.array.array);
}
