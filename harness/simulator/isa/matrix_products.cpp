// mma.sync and wmma.mma: D = A B + C on fragments. The wide operands are the registers of A, B and C, then D.
#include <algorithm>

#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/lowering.hpp"
#include "simulator/isa/matrix_arithmetic.hpp"
#include "simulator/isa/matrix_opcodes.hpp"
#include "simulator/isa/matrix_use.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warpgrade::sim {
namespace {

using Registers = std::span<const Register>;

struct ProductOperands {
  explicit ProductOperands(const MatrixProduct& product)
      : a(MatrixRole::a, product.shape, product.a),
        b(MatrixRole::b, product.shape, product.b),
        c(MatrixRole::sums, product.shape, product.c),
        d(MatrixRole::sums, product.shape, product.d) {}

  Registers of_a(In in) const { return Registers(in.wide->in).first(a.registers()); }
  Registers of_b(In in) const { return Registers(in.wide->in).subspan(a.registers(), b.registers()); }
  Registers of_c(In in) const { return Registers(in.wide->in).last(c.registers()); }

  Fragment a;
  Fragment b;
  Fragment c;
  Fragment d;
};

template <typename T>
void gather_factor(Warp& warp, const Fragment& fragment, Registers registers, FactorWords<T>& words) {
  for (unsigned unit = 0; unit < registers.size(); ++unit) {
    const Fragment::Corner corner = fragment.corner_of(unit);
    const Lanes& values = warp[registers[unit]];
    auto* first = &words[corner.position / fragment.run];
    for (std::size_t word = 0; word < lanes_per_line; ++word) {
      T* to = &first[word][corner.line];
#pragma GCC unroll 8
      for (std::size_t line = 0; line < unit_lines; ++line)
        to[line] = static_cast<T>(values[line * lanes_per_line + word]);
    }
  }
}

// Calls visit(lane, index) with the first of each lane's two sums in the unit.
template <typename Visit>
void for_pairs_of_sums(const Fragment& sums, unsigned unit, Visit visit) {
  const Fragment::Corner corner = sums.corner_of(unit);
  for (std::size_t line = 0; line < unit_lines; ++line) {
    const std::size_t first = (corner.line + line) * sums.length + corner.position;
#pragma GCC unroll 4
    for (std::size_t pair = 0; pair < lanes_per_line; ++pair)
      visit(line * lanes_per_line + pair, first + 2 * pair);
  }
}

template <typename T>
void gather_sums(Warp& warp, const Fragment& fragment, Registers registers, SumWords<T>& sums) {
  const unsigned count = fragment.registers_per_unit();
  const unsigned shift = count == 1 ? 16 : 0;
  const Word mask = low_bits(fragment.bits);
  for (unsigned unit = 0; unit < fragment.units(); ++unit) {
    const Lanes& even = warp[registers[unit * count]];
    const Lanes& odd = warp[registers[unit * count + count - 1]];
    for_pairs_of_sums(fragment, unit, [&](std::size_t lane, std::size_t at) {
      sums[at] = static_cast<T>(even[lane] & mask);
      sums[at + 1] = static_cast<T>(odd[lane] >> shift & mask);
    });
  }
}

template <typename T>
void scatter_sums(Warp& warp, const Fragment& fragment, Registers registers, Mask lanes,
                  const SumWords<T>& sums) {
  const unsigned count = fragment.registers_per_unit();
  for (unsigned unit = 0; unit < fragment.units(); ++unit) {
    Lanes even;
    Lanes odd;
    for_pairs_of_sums(fragment, unit, [&](std::size_t lane, std::size_t at) {
      even[lane] = sums[at];
      odd[lane] = sums[at + 1];
    });
    if (count == 1) {
      for (std::size_t lane = 0; lane < warp_size; ++lane) even[lane] |= odd[lane] << 16;
    } else {
      write_lanes(warp[registers[2 * unit + 1]], odd, lanes);
    }
    write_lanes(warp[registers[unit * count]], even, lanes);
  }
  for (const Register result : registers) warp.set_defined(result, lanes);
}

using MaybeOrigin = std::optional<OriginId>;

MaybeOrigin origin_in_lane(Warp& warp, In in, Register source, unsigned lane) {
  return has_lane(warp.undefined(source), lane) ? MaybeOrigin(warp.origin_of(source, lane, in))
                                                : std::nullopt;
}

std::array<MaybeOrigin, most_fragment_lines> undefined_lines(Warp& warp, In in, const Fragment& fragment,
                                                             Registers registers) {
  std::array<MaybeOrigin, most_fragment_lines> origins;
  for (unsigned unit = 0; unit < registers.size(); ++unit) {
    for (const unsigned lane : EachLane(warp.undefined(registers[unit])))
      origins[fragment.corner_of(unit).line + lane / lanes_per_line] =
          warp.origin_of(registers[unit], lane, in);
  }
  return origins;
}

// A sum is undefined if its old value is, or any of its row of A or its column of B.
std::vector<MaybeOrigin> undefined_sums(Warp& warp, In in, const ProductOperands& operands) {
  const auto rows = undefined_lines(warp, in, operands.a, operands.of_a(in));
  const auto columns = undefined_lines(warp, in, operands.b, operands.of_b(in));
  const unsigned count = operands.c.registers_per_unit();
  std::vector<MaybeOrigin> origins(most_sums);
  for (unsigned unit = 0; unit < operands.c.units(); ++unit) {
    for_pairs_of_sums(operands.c, unit, [&](std::size_t lane, std::size_t first) {
      for (std::size_t at = first; at < first + 2; ++at) {
        MaybeOrigin& origin = origins[at];
        origin = origin_in_lane(warp, in, operands.of_c(in)[unit * count + (at - first) % count], lane);
        if (!origin) origin = rows[at / operands.c.length];
        if (!origin) origin = columns[at % operands.c.length];
      }
    });
  }
  return origins;
}

// Like any value, a register of two halves is defined if one of them is.
void mark_undefined_sums(Warp& warp, In in, const Fragment& d, const std::vector<MaybeOrigin>& origins) {
  const unsigned count = d.registers_per_unit();
  for (unsigned unit = 0; unit < d.units(); ++unit) {
    for_pairs_of_sums(d, unit, [&](std::size_t lane, std::size_t first) {
      for (unsigned part = 0; part < count; ++part) {
        const MaybeOrigin origin = origins[first + part];
        if (origin && (count == 2 || origins[first + 1]))
          warp.set_undefined(in.wide->out[unit * count + part], lane, *origin);
      }
    });
  }
}

bool has_undefined_source(Warp& warp, In in) {
  return std::ranges::any_of(in.wide->in, [&](Register source) { return warp.undefined(source) != 0; });
}

// `flag` is for single bits, and counts those that differ.
void multiply_words(In in, const MatrixProduct& product, const FactorWords<std::uint32_t>& a,
                    const FactorWords<std::uint32_t>& b, SumWords<std::uint32_t>& sums) {
  if (product.c != MatrixType::s32) return multiply_floats(product, a, b, sums);
  if (product.a == MatrixType::b1) return multiply_bits(product, a, b, sums, in.flag);
  multiply_integers(product, a, b, sums, in.saturates);
}

void multiply_words(In in, const MatrixProduct& product, const FactorWords<Word>& a,
                    const FactorWords<Word>& b, SumWords<Word>& sums) {
  multiply_doubles(product, a, b, sums, in.rounding);
}

template <typename T>
void run_product(Warp& warp, In in, Mask lanes) {
  if (!gather_warp(warp, in, lanes)) return;
  const auto product = std::bit_cast<MatrixProduct>(in.offset);
  const MatrixShape shape = product.shape;
  warp.device.observers.notify(MatrixUse{{warp, in, lanes}, nullptr, 0, 1U * shape.m * shape.n * shape.k});
  const ProductOperands operands(product);
  FactorWords<T> a;
  FactorWords<T> b;
  SumWords<T> sums;
  gather_factor(warp, operands.a, operands.of_a(in), a);
  gather_factor(warp, operands.b, operands.of_b(in), b);
  gather_sums(warp, operands.c, operands.of_c(in), sums);
  multiply_words(in, product, a, b, sums);
  // What a part of a warp gets has been reported already, and does not count as undefined on top.
  std::vector<MaybeOrigin> origins;
  if (lanes == all_lanes && has_undefined_source(warp, in)) origins = undefined_sums(warp, in, operands);
  scatter_sums(warp, operands.d, in.wide->out, lanes, sums);
  if (!origins.empty()) mark_undefined_sums(warp, in, operands.d, origins);
}

// Volta's m8n8k4 for half is four products, each by two groups of four lanes that are 16 apart. Later GPUs
// compute it without tensor cores. `variant` has a bit for each factor whose lanes hold whole lines.
void run_quad_pair_product(Warp& warp, In in, Mask lanes) {
  if (!gather_warp(warp, in, lanes)) return;
  warp.device.observers.notify(MatrixUse{{warp, in, lanes}, nullptr, 0, 4 * 8 * 8 * 4});
  const auto product = std::bit_cast<MatrixProduct>(in.offset);
  const bool is_half = product.d == MatrixType::f16;
  const std::vector<Register>& sources = in.wide->in;
  std::array<Lanes, 8> results{};
  std::array<std::array<MaybeOrigin, warp_size>, 8> origins;
  for (const unsigned lane : EachLane(lanes)) {
    for (unsigned at = 0; at < 8; ++at) {
      const unsigned result = is_half ? at / 2 : at;
      const auto element = [&](unsigned first, unsigned holder, unsigned index, bool of_halves) {
        const Register source = sources[first + (of_halves ? index / 2 : index)];
        if (!origins[result][lane]) origins[result][lane] = origin_in_lane(warp, in, source, holder);
        const Word word = warp[source][holder];
        return static_cast<float>(
            read_float(word, of_halves ? Type::f16x2 : Type::f32, false, of_halves ? index % 2 : 0));
      };
      const auto factor = [&](unsigned which, unsigned line, unsigned k) {
        const bool by_lines = (in.variant >> which & 1) != 0;
        return element(2 * which, (lane & 12) + line / 4 * 16 + (by_lines ? line % 4 : k),
                       by_lines ? k : line % 4, true);
      };
      const unsigned row = lane / 16 * 4 + (is_half ? lane % 4 : (lane & 1) + (at & 2));
      const unsigned column = is_half ? at : (at & 5) + (lane & 2);
      // Only a sum of halves can be a negative zero.
      float sum = is_half ? -0.0F : 0.0F;
      for (unsigned k = 0; k < 4; ++k) sum += factor(0, row, k) * factor(1, column, k);
      sum += element(4, lane, at, is_half);
      results[result][lane] |=
          is_half ? half_format.round(sum, Rounding::nearest) << (at % 2 * 16) : to_word(sum);
    }
  }
  for (std::size_t result = 0; result < in.wide->out.size(); ++result) {
    write_lanes(warp[in.wide->out[result]], results[result], lanes);
    warp.set_defined(in.wide->out[result], lanes);
    for (unsigned lane = 0; lane < warp_size && lanes == all_lanes; ++lane) {
      if (const MaybeOrigin origin = origins[result][lane])
        warp.set_undefined(in.wide->out[result], lane, *origin);
    }
  }
}

// wmma names only the sums' types if the factors are half.
MatrixProduct take_product(Decoder& decoder) {
  const MatrixShape shape = take_shape(decoder);
  const std::vector<MatrixType> types = take_matrix_types(decoder);
  if (types.size() == 2) return {shape, MatrixType::f16, MatrixType::f16, types[1], types[0]};
  if (types.size() != 4) decoder.reject();
  return {shape, types[1], types[2], types[3], types[0]};
}

bool is_valid_product(const MatrixProduct& product) {
  const auto is_sum_of_halves = [](MatrixType type) {
    return type == MatrixType::f16 || type == MatrixType::f32;
  };
  const unsigned bits = bits_of(product.a);
  const unsigned words = product.shape.k * std::min(bits, 32U) / 32;
  if (words % lanes_per_line != 0 || words == 0 || words > (bits == 64 ? 16 : 8) ||
      bits != bits_of(product.b))
    return false;
  if (product.a >= MatrixType::s8) return product.c == MatrixType::s32 && product.d == MatrixType::s32;
  if (product.a != product.b || product.a == MatrixType::f32 || product.a == MatrixType::s32) return false;
  if (product.a == MatrixType::f16) return is_sum_of_halves(product.c) && is_sum_of_halves(product.d);
  return product.c == product.d && product.c == (bits == 64 ? MatrixType::f64 : MatrixType::f32);
}

// The PTX type that is nearest, for those who profile the instruction.
Type nearest_type(MatrixType type) {
  constexpr std::array types = {Type::f16, Type::bf16, Type::f32, Type::f32,
                                Type::f64, Type::s32,  Type::s8,  Type::u8};
  return type <= MatrixType::u8 ? types[static_cast<std::size_t>(type)] : Type::s8;
}

}  // namespace

void decode_matrix_product(Decoder& decoder) {
  decoder.accept_any({"sync", "aligned"});
  MatrixProduct product = take_product(decoder);
  const std::vector<bool> by_rows = take_layouts(decoder);
  if (by_rows.size() != 2) decoder.reject();
  decoder->set_type(nearest_type(product.a));
  decoder->result_type = nearest_type(product.d);
  if (product.a == MatrixType::f64) take_float_modifiers(decoder);
  if (product.c == MatrixType::s32) decoder->saturates = decoder.accept("satfinite");
  if (product.a == MatrixType::b1) {
    decoder->flag = decoder.require({"and", "xor"}) == 1;
    decoder.require({"popc"});
  }
  std::array<std::vector<Register>, 3> sources = {
      take_sources(decoder, decoder.operand(1), decoder->type),
      take_sources(decoder, decoder.operand(2), decoder->type),
      take_sources(decoder, decoder.operand(3), decoder->result_type)};
  if (is_done_transposed(product.shape)) {
    product.shape = transposed(product.shape);
    std::swap(product.a, product.b);
    std::swap(sources[0], sources[1]);
  }
  std::array<std::size_t, 4> counts{};
  if (product.a == MatrixType::f16 && product.shape.k == 4 && product.c == product.d) {
    counts = {2, 2, bits_of(product.c) / 4, bits_of(product.d) / 4};
    decoder->variant = (by_rows[0] ? 1 : 0) | (by_rows[1] ? 0 : 2);
    decoder->run = run_quad_pair_product;
  } else if (is_valid_product(product)) {
    const ProductOperands operands(product);
    counts = {operands.a.registers(), operands.b.registers(), operands.c.registers(), operands.d.registers()};
    decoder->run = product.a == MatrixType::f64 ? run_product<Word> : run_product<std::uint32_t>;
  }
  WideOperands wide{{}, take_targets(decoder, decoder.operand(0))};
  if (wide.out.size() != counts[3] || decoder->run == nullptr) decoder.reject();
  for (std::size_t which = 0; which < sources.size(); ++which) {
    // wmma's factors of half have 8 registers in every shape, of which the later ones are repeats.
    if (sources[which].size() < counts[which]) decoder.reject();
    wide.in.insert(wide.in.end(), sources[which].begin(), sources[which].begin() + counts[which]);
  }
  decoder->offset = std::bit_cast<Word>(product);
  set_warp_wide(decoder, *decoder, std::move(wide));
}

}  // namespace warpgrade::sim
