#include "task/entry_shape.hpp"

#include "system/text/digest.hpp"

namespace warpgrade {

void add_shape(Digest& /*digest*/, const FunctionShape& /*shape*/) {}

void add_shape(Digest& digest, const KernelShape& shape) {
  for (const Formula& extent : shape.launch.grid) digest.add("grid", extent.text());
  for (const Formula& extent : shape.launch.block) digest.add("block", extent.text());
  digest.add("shared", shape.launch.shared_bytes.text());
}

}  // namespace warpgrade
