// wmma.load and wmma.store. Each becomes the loads or stores that ptxas makes of it for global memory, so the
// sectors are a GPU's. They have the same bank conflicts as the ldmatrix that it uses for shared memory.
#include <fmt/format.h>

#include "protocol/job.hpp"
#include "simulator/isa/fragments.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/lowering.hpp"
#include "simulator/isa/matrix_opcodes.hpp"
#include "simulator/isa/matrix_use.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

// How a fragment's lines lie in memory, and so how it is moved.
enum class TileAccess : std::uint8_t {
  along,       // they are its rows, and each lane moves its run at once
  transposed,  // they are its columns; 16-bit elements are moved as if they were not, and then transposed
  across,      // they are its columns, and each lane moves its run element by element
};

// It fits in an instruction's `target`.
struct TilePlan {
  std::uint8_t rows;
  std::uint8_t row_length;
  std::uint8_t bits;
  std::uint8_t run;

  unsigned run_bytes() const { return run * bits / 8; }
};

// A GPU traps if its own accesses are misaligned, which for factors in shared memory are whole rows.
bool traps_on_gpu(const MatrixTile& tile, unsigned width) {
  constexpr unsigned ldmatrix_row_bytes = 16;
  const bool by_rows = shared_window.holds(tile.address) && !tile.is_stored && tile.bits == 16;
  return (tile.address | static_cast<Word>(tile.stride_bytes())) % (by_rows ? ldmatrix_row_bytes : width) !=
         0;
}

// The operands are the pointer and the stride. The wide results are where each lane starts in the rows that
// it uses, and out[0] says whether the accesses can go ahead. `variant` is the TileAccess, and `flag` stores.
void run_tile_start(Warp& warp, In in, Mask lanes) {
  if (!gather_warp(warp, in, lanes)) return;
  const auto plan = std::bit_cast<TilePlan>(in.target);
  const Lanes& pointers = warp[in.in[0]];
  const Lanes& strides = warp[in.in[1]];
  for (const Register operand : {in.in[0], in.in[1]}) require_defined(warp, in, operand, lanes, Use::address);
  const unsigned leader = first_lane(lanes);
  const MatrixTile tile{generic_address(warp, in, leader),
                        from_word<std::int32_t>(strides[leader]),
                        plan.rows,
                        plan.row_length,
                        plan.bits,
                        in.flag};
  const Word significant = in.space == Space::shared ? low_bits(32) : ~Word{0};
  const Mask dissenting = lanes & lanes_where([&](unsigned lane) {
                            return (((pointers[lane] ^ pointers[leader]) & significant) |
                                    ((strides[lane] ^ strides[leader]) & low_bits(32))) != 0;
                          });
  warp.device.observers.notify(MatrixUse{{warp, in, lanes}, &tile, dissenting});
  warp.device.observers.notify(WarpSync{{warp, in, lanes}});

  const bool across = static_cast<TileAccess>(in.variant) == TileAccess::across;
  const bool traps = !in.relaxed && traps_on_gpu(tile, across ? plan.bits / 8 : plan.run_bytes());
  if (traps && warp.device.fault == DeviceFault::none) {
    warp.require_order();
    warp.device.fault = DeviceFault::misaligned_address;
  }
  write_uniform(warp, in, lanes, to_word(!traps && !(tile.is_stored && tile.has_overlapping_rows())));

  // Lanes that disagree have been reported, and all follow the first.
  const auto stride = static_cast<Word>(tile.stride_bytes());
  const Word line_step = across ? plan.bits / 8 : stride;
  const Word run_step = across ? plan.run * stride : plan.run_bytes();
  for (unsigned index = 0; index < in.wide->out.size(); ++index) {
    const unsigned row =
        across ? index / plan.run * lanes_per_line * plan.run + index % plan.run : index * unit_lines;
    Lanes starts;
    Word line_start = pointers[leader] + row * stride;
    for (std::size_t line = 0; line < unit_lines; ++line, line_start += line_step) {
      for (std::size_t part = 0; part < lanes_per_line; ++part)
        starts[line * lanes_per_line + part] = line_start + part * run_step;
    }
    write_lanes(warp[in.wide->out[index]], starts, lanes);
    warp.set_defined(in.wide->out[index], lanes);
  }
}

// The operation is the whole warp's, so it orders the lanes as a __syncwarp would.
void run_tile_end(Warp& warp, In in, Mask lanes) {
  warp.device.observers.notify(WarpSync{{warp, in, lanes}});
}

// Makes a register of `count` pieces. Like any value, it is defined if one of them is.
void join_pieces(Warp& warp, In in, Mask lanes, std::span<const Register> pieces, Register result) {
  Lanes joined = warp[pieces[0]];
  Mask undefined = lanes & warp.undefined(pieces[0]);
  for (std::size_t piece = 1; piece < pieces.size(); ++piece) {
    const Lanes& bytes = warp[pieces[piece]];
    for (std::size_t lane = 0; lane < warp_size; ++lane)
      joined[lane] = (joined[lane] & low_bits(8 * piece)) | bytes[lane] << (8 * piece);
    undefined &= warp.undefined(pieces[piece]);
  }
  write_lanes(warp[result], joined, lanes);
  warp.set_defined(result, lanes);
  for (const unsigned lane : EachLane(undefined))
    warp.set_undefined(result, lane, warp.origin_of(pieces[0], lane, in));
}

// From the wide operands to the wide results, which repeat if there are more of them. Each takes `count`
// operands, and `flag` transposes.
void run_arrange_units(Warp& warp, In in, Mask lanes) {
  const std::span<const Register> sources = in.wide->in;
  const std::vector<Register>& results = in.wide->out;
  const std::size_t distinct = sources.size() / in.count;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (index >= distinct) {
      join_pieces(warp, in, lanes, {&results[index - distinct], 1}, results[index]);
    } else if (in.flag) {
      transpose_unit(warp, in, lanes, sources[index], results[index]);
    } else {
      join_pieces(warp, in, lanes, sources.subspan(index * in.count, in.count), results[index]);
    }
  }
}

// in[0] says whether the loads went ahead. If not, that has been reported, and does not count as undefined.
void run_loaded_tile_end(Warp& warp, In in, Mask lanes) {
  if (!from_word<bool>(warp[in.in[0]][first_lane(lanes)])) {
    for (const Register piece : in.wide->in) {
      for (const unsigned lane : EachLane(lanes)) warp[piece][lane] = Word{garbage_word} << 32 | garbage_word;
      warp.set_defined(piece, lanes);
    }
  }
  run_arrange_units(warp, in, lanes);
  run_tile_end(warp, in, lanes);
}

class TileLowering {
 public:
  TileLowering(Decoder& decoder, const Fragment& fragment, bool lines_are_rows, bool stores)
      : decoder_(decoder), fragment_(fragment), stores_(stores) {
    if (!lines_are_rows) access_ = fragment.bits == 16 ? TileAccess::transposed : TileAccess::across;
    if (!lines_are_rows && fragment.bits < 8) decoder.reject();
    plan_ = {static_cast<std::uint8_t>(lines_are_rows ? fragment.lines : fragment.length),
             static_cast<std::uint8_t>(lines_are_rows ? fragment.length : fragment.lines),
             static_cast<std::uint8_t>(fragment.bits), static_cast<std::uint8_t>(fragment.run)};
  }

  void lower(const Address& address, std::optional<Register> stride, std::vector<Register> registers) {
    emit_start(address, stride ? *stride : decoder_.literal(plan_.row_length));
    const bool is_bytewise = access_ == TileAccess::across && fragment_.bits == 8;
    Instruction arrange = make_helper(decoder_, stores_ ? run_arrange_units : run_loaded_tile_end);
    arrange.flag = access_ == TileAccess::transposed;
    arrange.count = is_bytewise ? 4 : 1;
    std::vector<Register> moved = temporaries(decoder_, fragment_.registers() * arrange.count);
    if (stores_ && arrange.flag) {
      arrange.wide = keep_operands(decoder_, {registers, moved});
      decoder_.emit(arrange);
    } else if (stores_) {
      moved = registers;
    }
    const std::size_t of_unit = moved.size() / fragment_.units();
    for (unsigned unit = 0; unit < fragment_.units(); ++unit)
      emit_unit(address, fragment_.corner_of(unit), std::span(moved).subspan(unit * of_unit, of_unit));
    if (stores_) {
      decoder_->run = run_tile_end;
      return;
    }
    arrange.in[0] = goes_ahead_;
    arrange.wide = keep_operands(decoder_, {std::move(moved), std::move(registers)});
    *decoder_ = arrange;
  }

 private:
  void emit_start(const Address& address, Register stride) {
    Instruction start = make_helper(decoder_, run_tile_start);
    start.space = address.space;
    start.in[0] = address.base;
    start.in[1] = stride;
    start.offset = address.offset;
    start.out[0] = goes_ahead_ = new_predicate(decoder_);
    start.target = std::bit_cast<std::uint32_t>(plan_);
    start.variant = static_cast<std::uint8_t>(access_);
    start.flag = stores_;
    starts_ =
        temporaries(decoder_, plan_.rows / (access_ == TileAccess::across ? lanes_per_line : unit_lines));
    set_warp_wide(decoder_, start, {{}, starts_});
    decoder_.emit(start);
  }

  void emit_unit(const Address& address, Fragment::Corner corner, std::span<const Register> values) {
    const auto emit = [&](unsigned start, unsigned column, unsigned bits, std::span<const Register> part) {
      const Address own{address.space, starts_[start], address.offset + column * fragment_.bits / 8};
      const std::string form = fmt::format("{}.b{}", stores_ ? "st" : "ld", bits);
      decoder_.emit(only_where(goes_ahead_, make_access(decoder_, form, own, part)));
    };
    const unsigned word_bits = std::max(fragment_.bits, 32U);
    if (access_ == TileAccess::along)
      return emit(corner.line / unit_lines, corner.position, word_bits, values);
    if (access_ == TileAccess::transposed)
      return emit(corner.position / unit_lines, corner.line, word_bits, values);
    for (unsigned part = 0; part < fragment_.run; ++part)
      emit(corner.position / lanes_per_line + part, corner.line, fragment_.bits, values.subspan(part, 1));
  }

  Decoder& decoder_;
  const Fragment& fragment_;
  bool stores_;
  TileAccess access_ = TileAccess::along;
  TilePlan plan_{};
  Register goes_ahead_ = no_register;
  std::vector<Register> starts_;
};

}  // namespace

bool starts_tile(In in) {
  return in.run == run_tile_start;
}

void decode_matrix_tile(Decoder& decoder) {
  const bool stores = decoder.require({"load", "store"}) == 1;
  auto role = static_cast<MatrixRole>(decoder.require({"a", "b", stores ? "d" : "c"}));
  decoder.accept_any({"sync", "aligned"});
  MatrixShape shape = take_shape(decoder);
  const std::vector<MatrixType> types = take_matrix_types(decoder);
  const std::vector<bool> by_rows = take_layouts(decoder);
  if (types.size() != 1 || by_rows.size() != 1 || shape.k > 128 || (stores && role != MatrixRole::sums))
    decoder.reject();
  bool lines_are_rows = by_rows[0] != (role == MatrixRole::b);
  if (is_done_transposed(shape)) {
    shape = transposed(shape);
    if (role == MatrixRole::sums) lines_are_rows = !lines_are_rows;
    if (role != MatrixRole::sums) role = role == MatrixRole::a ? MatrixRole::b : MatrixRole::a;
  }
  const Fragment fragment(role, shape, types[0]);
  std::vector<Register> registers =
      stores ? take_sources(decoder, decoder.operand(1), fragment.bits == 64 ? Type::f64 : Type::f32)
             : take_targets(decoder, decoder.operand(0));
  const bool repeats = role != MatrixRole::sums && types[0] == MatrixType::f16;
  if (fragment.length % fragment.unit_length() != 0 || (role == MatrixRole::sums && fragment.bits < 16) ||
      registers.size() != (repeats ? 8 : fragment.registers()))
    decoder.reject();
  const Address address = take_address(decoder, decoder.operand(stores ? 0 : 1), decoder.take_space());
  std::optional<Register> stride;
  if (decoder.operand_count() > 2) stride = decoder.source(decoder.operand(2), Type::s32);
  TileLowering(decoder, fragment, lines_are_rows, stores).lower(address, stride, std::move(registers));
}

}  // namespace warpgrade::sim
