// Loads and stores through surface objects. Each becomes an instruction that finds the address, and an
// ordinary load or store of global memory, which the checkers see as any other.
#include <algorithm>

#include <fmt/format.h>

#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

enum SurfaceBoundary : std::uint8_t { surface_traps, surface_clamps, surface_gives_zero };

void report_surface_fault(Warp& warp, In in, unsigned lane, DeviceFault fault, const Finding& finding) {
  warp.require_order();
  warp.report(in, lane, finding);
  if (warp.device.fault == DeviceFault::none) warp.device.fault = fault;
}

// `in` holds the handle, x in bytes, y, and z or the layer. `count` is the access's width in bytes, and
// `flag` says that z is a layer.
std::optional<Word> surface_address(Warp& warp, In in, unsigned lane) {
  const auto found = warp.device.textures.find(warp[in.in[0]][lane]);
  if (found == warp.device.textures.end() || !found->second.is_surface || found->second.region->freed) {
    report_surface_fault(
        warp, in, lane, DeviceFault::illegal_address,
        {FindingKind::use_after_free,
         "access through a surface object that does not exist, or whose array was freed",
         "Create it with cudaCreateSurfaceObject, and keep it and its array until the kernel "
         "has been issued."});
    throw KernelAborted{};
  }
  const Texture& surface = found->second;
  const auto coordinate = [&](std::size_t axis) {
    return from_word<std::int32_t>(warp[in.in[1 + axis]][lane]);
  };
  const std::int64_t width = in.count;
  const auto pitch = static_cast<std::int64_t>(surface.pitch);
  if (pitch % width != 0) {
    warp.require_order();
    warp.device.log.stop(warp.finding(
        FindingKind::unsupported, in, lane,
        "the simulator does not support an access to a surface whose size does not divide a row's", ""));
  }
  if (coordinate(0) % width != 0) {
    report_surface_fault(warp, in, lane, DeviceFault::misaligned_address,
                         {FindingKind::misaligned,
                          fmt::format("{}-byte access to a surface at x = {}, which is no multiple of {}",
                                      width, coordinate(0), width),
                          "A surface's x counts bytes: pass x * sizeof(element)."});
    return std::nullopt;
  }
  std::array<std::int64_t, 3> at = {coordinate(0) / width, coordinate(1), coordinate(2)};
  if (in.flag) at[2] = static_cast<std::uint32_t>(at[2]);
  const std::array<std::int64_t, 3> extent = {pitch / width, surface.extent[1], surface.extent[2]};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (at[axis] >= 0 && at[axis] < extent[axis]) continue;
    if (in.variant == surface_traps) {
      report_surface_fault(
          warp, in, lane, DeviceFault::illegal_address,
          {FindingKind::out_of_bounds,
           fmt::format("access to a surface at {} = {}, but {} has only {} {}",
                       std::array{"x", "y", in.flag ? "layer" : "z"}[axis], coordinate(axis),
                       surface.region->name, axis == 0 ? pitch : extent[axis],
                       std::array{"bytes in a row", "rows", in.flag ? "layers" : "slices"}[axis]),
           "Guard the access so that threads past the edge do nothing. Only x counts bytes."});
    }
    if (in.variant != surface_clamps) return std::nullopt;
    at[axis] = std::clamp<std::int64_t>(at[axis], 0, extent[axis] - 1);
  }
  return surface.region->base + (at[2] * extent[1] + at[1]) * pitch + at[0] * width;
}

// Gives the address, and whether there is one.
void run_surface_address(Warp& warp, In in, Mask lanes) {
  for (std::size_t source = 0; source < 4; ++source)
    require_defined(warp, in, in.in[source], lanes, Use::address);
  for (const unsigned lane : EachLane(lanes)) {
    const std::optional<Word> address = surface_address(warp, in, lane);
    warp[in.out[0]][lane] = address.value_or(0);
    warp[in.out[1]][lane] = address ? 1 : 0;
  }
  warp.set_defined(in.out[0], lanes);
  warp.set_defined(in.out[1], lanes);
}

void take_surface_coordinates(Decoder& decoder, const ptx::Operand& address) {
  const std::uint8_t geometry = decoder.require({"1d", "2d", "3d", "a1d", "a2d"});
  decoder->flag = geometry >= 3;
  const std::size_t axes = geometry % 3 + 1;
  const std::size_t first = decoder->flag ? 1 : 0;
  if (address.parts.size() != 2) decoder.reject();
  const auto coordinates = Decoder::elements(address.parts[1]);
  if (coordinates.size() < first + axes) decoder.reject();
  decoder->in[0] = decoder.source(address.parts[0], Type::u64);
  for (std::size_t axis = 0; axis < 3; ++axis)
    decoder->in[1 + axis] =
        axis < axes ? decoder.source(coordinates[first + axis], Type::s32) : decoder.literal(0);
  if (decoder->flag) decoder->in[3] = decoder.source(coordinates[0], Type::u32);
}

void decode_surface(Decoder& decoder) {
  const bool loads = decoder.opcode() == "suld";
  const ptx::Operand& data = decoder.operand(loads ? 0 : 1);
  decoder.require({"b"});
  decoder.accept_any({"ca", "cg", "cs", "cv", "wb", "wt"});
  const auto vector = decoder.choose({"v2", "v4"});
  const unsigned bytes = ptx::bytes_of(decoder.take_type());
  take_surface_coordinates(decoder, decoder.operand(loads ? 1 : 0));
  decoder->variant = decoder.require({"trap", "clamp", "zero"});
  decoder->count = bytes * (vector ? 2U << *vector : 1);
  const Register is_inside = decoder->out[1] = decoder.temporary();
  decoder->out[0] = decoder.temporary();
  decoder->run = run_surface_address;

  const auto clearing = [&](const ptx::Operand& target) {
    return decoder.lower({.opcode = "mov", .modifiers = {"b64"}, .operands = {target, {}}});
  };
  Instruction exclude_all = clearing(decoder.operand_for(is_inside));
  exclude_all.guard = no_register;
  decoder.emit(exclude_all);
  decoder.emit(*decoder);
  for (const ptx::Operand& target : Decoder::elements(data)) {
    if (loads) decoder.emit(clearing(target));
  }
  const ptx::Operand address{.form = ptx::Operand::Form::address,
                             .parts = {decoder.operand_for(decoder->out[0])}};
  ptx::Statement access{.opcode = loads ? "ld" : "st",
                        .modifiers = {"global", fmt::format("b{}", 8 * bytes)},
                        .operands = {loads ? data : address, loads ? address : data}};
  if (vector) access.modifiers.emplace_back(*vector == 0 ? "v2" : "v4");
  *decoder = decoder.lower(access);
  decoder->guard = is_inside;
  decoder->guard_negated = false;
}

}  // namespace

std::span<const Opcode> surface_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({{"suld", decode_surface}, {"sust", decode_surface}});
  return table;
}

}  // namespace warpgrade::sim
