// ldmatrix, stmatrix and movmatrix, which move 8 x 8 matrices of 16-bit elements. Each of the first lanes
// loads or stores one row of 16 bytes, as on a GPU, and the rows are then dealt out to the fragments' lanes.
#include "simulator/isa/fragments.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/lowering.hpp"
#include "simulator/isa/matrix_opcodes.hpp"
#include "simulator/isa/matrix_use.hpp"

namespace warpgrade::sim {
namespace {

// The operations are the whole warp's, so they order its lanes as a __syncwarp would.
void run_rows_end(Warp& warp, In in, Mask lanes) {
  warp.device.observers.notify(WarpSync{{warp, in, lanes}});
}

// Sets out[0] in the lanes that name a row of one of the `count` matrices.
void run_rows_start(Warp& warp, In in, Mask lanes) {
  if (!gather_warp(warp, in, lanes)) return;
  warp.device.observers.notify(MatrixUse{{warp, in, lanes}});
  run_rows_end(warp, in, lanes);
  Lanes& names_row = warp[in.out[0]];
  for_lanes(lanes, [&](std::size_t lane) { names_row[lane] = to_word(lane < in.count * unit_lines); });
  warp.set_defined(in.out[0], lanes);
}

// From the four words of each row to a register for each matrix. `flag` transposes.
void run_deal_rows(Warp& warp, In in, Mask lanes) {
  for (unsigned matrix = 0; matrix < in.count; ++matrix) {
    const Register result = in.out[matrix];
    const unsigned first = matrix * unit_lines;
    Lanes unit;
    warp.set_defined(result, lanes);
    for (unsigned word = 0; word < lanes_per_line; ++word) {
      const Lanes& rows = warp[in.in[word]];
      for (std::size_t row = 0; row < unit_lines; ++row)
        unit[row * lanes_per_line + word] = rows[first + row];
      for (const unsigned row :
           EachLane(lanes == all_lanes ? warp.undefined(in.in[word]) >> first & 0xFF : 0))
        warp.set_undefined(result, row * lanes_per_line + word, warp.origin_of(in.in[word], first + row, in));
    }
    write_lanes(warp[result], unit, lanes);
    if (in.flag) transpose_unit(warp, in, lanes, result, result);
  }
  run_rows_end(warp, in, lanes);
}

// The other way round. The wide result holds a transposed matrix on its way.
void run_collect_rows(Warp& warp, In in, Mask lanes) {
  for (const Register word : in.out) warp.set_defined(word, lanes);
  for (unsigned matrix = 0; matrix < in.count; ++matrix) {
    const Register unit = in.flag ? in.wide->out[0] : in.in[matrix];
    if (in.flag) transpose_unit(warp, in, lanes, in.in[matrix], unit);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Register word = in.out[lane % lanes_per_line];
      const unsigned row = matrix * unit_lines + lane / lanes_per_line;
      warp[word][row] = warp[unit][lane];
      if (lanes == all_lanes && has_lane(warp.undefined(unit), lane))
        warp.set_undefined(word, row, warp.origin_of(unit, lane, in));
    }
  }
}

void decode_matrix_rows(Decoder& decoder) {
  const bool stores = decoder.opcode() == "stmatrix";
  decoder.accept_any({"sync", "aligned"});
  decoder.require({"m8n8"});
  decoder.require({"b16"});
  const Address address = take_address(decoder, decoder.operand(stores ? 0 : 1), decoder.take_space());
  const std::vector<Register> matrices = stores ? take_sources(decoder, decoder.operand(1), Type::b32)
                                                : take_targets(decoder, decoder.operand(0));
  if (matrices.size() != 1U << decoder.require({"x1", "x2", "x4"})) decoder.reject();
  const std::vector<Register> words = temporaries(decoder, lanes_per_line);

  Instruction start = make_helper(decoder, run_rows_start);
  Instruction arrange = make_helper(decoder, stores ? run_collect_rows : run_deal_rows);
  start.out[0] = new_predicate(decoder);
  start.count = arrange.count = static_cast<std::uint8_t>(matrices.size());
  arrange.flag = decoder.accept("trans");
  std::ranges::copy(stores ? matrices : words, arrange.in.begin());
  std::ranges::copy(stores ? words : matrices, arrange.out.begin());
  set_warp_wide(decoder, start, {});
  decoder.emit(start);
  if (stores) {
    arrange.wide = keep_operands(decoder, {{}, temporaries(decoder, 1)});
    decoder.emit(arrange);
  }
  decoder.emit(only_where(start.out[0], make_access(decoder, stores ? "st.b32" : "ld.b32", address, words)));
  *decoder = stores ? make_helper(decoder, run_rows_end) : arrange;
}

void run_matrix_transpose(Warp& warp, In in, Mask lanes) {
  if (!gather_warp(warp, in, lanes)) return;
  warp.device.observers.notify(MatrixUse{{warp, in, lanes}});
  transpose_unit(warp, in, lanes, in.in[0], in.out[0]);
}

void decode_matrix_transpose(Decoder& decoder) {
  for (const char* modifier : {"sync", "aligned", "m8n8", "trans", "b16"}) decoder.require({modifier});
  decoder.set_operands(1);
  set_warp_wide(decoder, *decoder, {});
  decoder->run = run_matrix_transpose;
}

void decode_warp_matrix(Decoder& decoder) {
  return decoder.accept("mma") ? decode_matrix_product(decoder) : decode_matrix_tile(decoder);
}

}  // namespace

void transpose_unit(Warp& warp, In in, Mask lanes, Register from, Register to) {
  // The lane that holds the first of a lane's two elements. The second is one line further.
  const auto source_of = [](unsigned lane) { return lane % lanes_per_line * 8 + lane / 8; };
  const Lanes& values = warp[from];
  Lanes result;
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned shift = lane / lanes_per_line % 2 * 16;
    result[lane] = (values[source_of(lane)] >> shift & 0xFFFF) |
                   (values[source_of(lane) + lanes_per_line] >> shift & 0xFFFF) << 16;
  }
  write_lanes(warp[to], result, lanes);
  // Like any value, a pair is defined if one of its halves is.
  const Mask pairs = lanes == all_lanes ? warp.undefined(from) & warp.undefined(from) >> lanes_per_line : 0;
  if (pairs == 0) return warp.set_defined(to, lanes);
  std::array<OriginId, warp_size> origins{};
  for (const unsigned lane : EachLane(pairs)) origins[lane] = warp.origin_of(from, lane, in);
  warp.set_defined(to, lanes);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (has_lane(pairs, source_of(lane))) warp.set_undefined(to, lane, origins[source_of(lane)]);
  }
}

std::span<const Opcode> matrix_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"mma", decode_matrix_product},
      {"wmma", decode_warp_matrix},
      {"ldmatrix", decode_matrix_rows},
      {"stmatrix", decode_matrix_rows},
      {"movmatrix", decode_matrix_transpose},
  });
  return table;
}

}  // namespace warpgrade::sim
