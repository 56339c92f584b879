// Moves, address spaces and special registers.
#include <algorithm>

#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

Word same(In /*in*/, Word a) {
  return a;
}

// One defined part is enough: the compiler packs registers that it has not set.
void run_pack(Warp& warp, In in, Mask lanes) {
  const unsigned bits = in.bits() / in.count;
  Mask undefined = lanes;
  for (unsigned part = 0; part < in.count; ++part) undefined &= warp.undefined(in.in[part]);
  for (const unsigned lane : EachLane(lanes)) {
    Word packed = 0;
    for (unsigned part = 0; part < in.count; ++part)
      packed |= (warp[in.in[part]][lane] & low_bits(bits)) << (part * bits);
    warp[in.out[0]][lane] = packed;
  }
  propagate(warp, in, in.out[0], lanes, 1);
  warp.set_defined(in.out[0], lanes & ~undefined);
}

void run_unpack(Warp& warp, In in, Mask lanes) {
  for (unsigned part = 0; part < in.count; ++part) {
    for (const unsigned lane : EachLane(lanes))
      warp[in.out[part]][lane] = warp[in.in[0]][lane] >> (part * in.bits() / in.count);
    propagate(warp, in, in.out[part], lanes, 1);
  }
}

void decode_move(Decoder& decoder) {
  const Type type = decoder.set_type();
  const auto targets = Decoder::elements(decoder.operand(0));
  const auto sources = Decoder::elements(decoder.operand(1));
  if (const auto special = decoder.is_defined(sources[0]) ? std::nullopt : read_special(sources[0].name);
      special && targets.size() == 1) {
    decoder->run = special->run;
    decoder->variant = special->variant;
    decoder->out[0] = decoder.target(targets[0]);
    return;
  }
  if (std::max(targets.size(), sources.size()) > 4 || std::min(targets.size(), sources.size()) != 1)
    decoder.reject();
  for (std::size_t part = 0; part < targets.size(); ++part)
    decoder->out[part] = decoder.target(targets[part]);
  for (std::size_t part = 0; part < sources.size(); ++part)
    decoder->in[part] = decoder.source(sources[part], type);
  decoder->count = static_cast<std::uint8_t>(targets.size() * sources.size());
  decoder->role = decoder->count == 1 ? Role::copy : Role::compute;
  decoder->run = vectorised<same>();
  if (decoder->count > 1) decoder->run = targets.size() > 1 ? run_unpack : run_pack;
}

// The window's base is in `offset`.
Word into_window(In in, Word address) {
  return in.offset + (address & low_bits(32));
}
Word out_of_window(In in, Word address) {
  return address - in.offset;
}

// Global, constant and parameter addresses are generic ones already.
void decode_convert_address(Decoder& decoder) {
  const Space space = decoder.take_space();
  const bool to_space = decoder.accept("to");
  decode_vectorised<same, 1>(decoder);
  decoder->role = Role::copy;
  if (space != Space::shared && space != Space::local) return;
  decoder->offset = (space == Space::shared ? shared_window : local_window).base;
  decoder->run = to_space ? vectorised<out_of_window>() : vectorised<into_window>();
}

void run_space_test(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    const Word address = warp[in.in[0]][lane];
    const Region* region = warp.device.memory.find(address);
    Space space = region != nullptr && region->kind == RegionKind::constant ? Space::constant : Space::global;
    if (shared_window.holds(address)) space = Space::shared;
    if (local_window.holds(address)) space = Space::local;
    if (parameter_window.holds(address)) space = Space::param;
    // The hardware keeps constant memory inside the global window.
    warp[in.out[0]][lane] =
        to_word(space == in.space || (space == Space::constant && in.space == Space::global));
  }
  propagate(warp, in, in.out[0], lanes, 1);
}

void decode_space_test(Decoder& decoder) {
  decoder->space = decoder.take_space();
  decoder.set_operands(1);
  decoder->run = run_space_test;
}

// A special register's value for a lane, given the axis that its name ends in.
using Special = Word (*)(Warp& warp, unsigned lane, unsigned axis);

Word along(const Dim3& shape, unsigned axis) {
  return std::array{shape.x, shape.y, shape.z}[axis];
}

template <Special special>
void run_uniform(Warp& warp, In in, Mask lanes) {
  fastest<write_uniform>()(warp, in, lanes, special(warp, 0, in.variant));
}

template <Special special>
void run_varying(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) warp[in.out[0]][lane] = special(warp, lane, in.variant);
  warp.set_defined(in.out[0], lanes);
}

void run_thread_index(Warp& warp, In in, Mask lanes) {
  fastest<write_lanes>()(warp[in.out[0]], warp.thread_index[in.variant], lanes);
  warp.set_defined(in.out[0], lanes);
}

Word block_size(Warp& warp, unsigned /*lane*/, unsigned axis) {
  return along(warp.launch.operation.block, axis);
}
Word block_index(Warp& warp, unsigned /*lane*/, unsigned axis) {
  return warp.block.position()[axis];
}
Word grid_size(Warp& warp, unsigned /*lane*/, unsigned axis) {
  return along(warp.launch.operation.grid, axis);
}
Word lane_number(Warp& /*warp*/, unsigned lane, unsigned /*axis*/) {
  return lane;
}
Word warp_number(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.first_thread / warp_size;
}
Word multiprocessor_number(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.block.number() % model::multiprocessors;
}
Word launch_number(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.launch.operation.serial;
}
Word dynamic_shared_size(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.launch.dynamic_shared_bytes;
}
Word cycles(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.read_clock();
}

Word warp_slots(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return model::multiprocessor_of(warp.device.job.architecture).threads / warp_size;
}

Word nanoseconds(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return static_cast<Word>(static_cast<double>(warp.read_clock()) * 1000 / model::cycles);
}

template <Word value>
Word fixed(Warp& /*warp*/, unsigned /*lane*/, unsigned /*axis*/) {
  return value;
}

template <unsigned shift>
Word workspace_half(Warp& warp, unsigned /*lane*/, unsigned /*axis*/) {
  return warp.launch.grid_workspace >> shift;
}

template <bool below, bool own>
Word lane_mask(Warp& /*warp*/, unsigned lane, unsigned /*axis*/) {
  return (below ? low_bits(lane) : ~low_bits(lane + 1)) | (own ? lane_bit(lane) : 0);
}

Word own_lane_mask(Warp& /*warp*/, unsigned lane, unsigned /*axis*/) {
  return lane_bit(lane);
}

}  // namespace

std::optional<Instruction> read_special(std::string_view name) {
  static const std::map<std::string_view, Handler> specials = {
      {"%tid", run_thread_index},
      {"%ntid", run_uniform<block_size>},
      {"%ctaid", run_uniform<block_index>},
      {"%nctaid", run_uniform<grid_size>},
      {"%laneid", run_varying<lane_number>},
      {"%warpid", run_uniform<warp_number>},
      {"%nwarpid", run_uniform<warp_slots>},
      {"%smid", run_uniform<multiprocessor_number>},
      {"%nsmid", run_uniform<fixed<model::multiprocessors>>},
      {"%gridid", run_uniform<launch_number>},
      {"%dynamic_smem_size", run_uniform<dynamic_shared_size>},
      {"%clock", run_uniform<cycles>},
      {"%clock64", run_uniform<cycles>},
      {"%globaltimer", run_uniform<nanoseconds>},
      // Cooperative groups find their grid's barrier through these.
      {"%envreg1", run_uniform<workspace_half<32>>},
      {"%envreg2", run_uniform<workspace_half<0>>},
      {"%lanemask_eq", run_varying<own_lane_mask>},
      {"%lanemask_lt", run_varying<lane_mask<true, false>>},
      {"%lanemask_le", run_varying<lane_mask<true, true>>},
      {"%lanemask_gt", run_varying<lane_mask<false, false>>},
      {"%lanemask_ge", run_varying<lane_mask<false, true>>},
  };
  const std::size_t dot = name.find('.');
  const auto found = specials.find(name.substr(0, dot));
  const std::size_t axis = dot == std::string_view::npos ? 0 : std::string_view("xyz").find(name.back());
  if (found == specials.end() || axis > 2) return std::nullopt;
  return Instruction{.run = found->second, .variant = static_cast<std::uint8_t>(axis)};
}

std::span<const Opcode> move_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"mov", decode_move},
      {"cvta", decode_convert_address},
      {"isspacep", decode_space_test},
  });
  return table;
}

}  // namespace warpgrade::sim
