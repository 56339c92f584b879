// The video instructions: integer arithmetic on bytes and half-words that selectors such as a.b1 pick from
// the operands. A scalar one has one result, and a SIMD one, such as vadd4, has two or four.
#include <algorithm>

#include "simulator/isa/lanewise.hpp"

namespace warpgrade::sim {
namespace {

// The comparisons are in the order of their modifiers below.
enum class VideoOperation : std::uint8_t {
  eq,
  ne,
  lt,
  le,
  gt,
  ge,
  add,
  sub,
  absdiff,
  min,
  max,
  avrg,
  shl,
  shr
};
enum class SecondOperation : std::uint8_t { add, min, max, none };

// A scalar operand has one part. Those of a SIMD one are numbered through a and on through b.
struct VideoOperand {
  std::uint16_t parts : 12;  // three bits for each result; for the destination, one bit for each part written
  std::uint16_t bytes : 3;   // of each part
  std::uint16_t is_signed : 1;

  unsigned bits() const { return 8U * bytes; }
  std::int64_t read(Word word, unsigned result = 0) const {
    const Word sign = Word{is_signed} << (bits() - 1);
    return static_cast<std::int64_t>(
        ((word >> ((parts >> 3 * result) & 7U) * bits() & low_bits(bits())) ^ sign) - sign);
  }
  std::int64_t saturate(std::int64_t value) const {
    const auto highest = static_cast<std::int64_t>(low_bits(bits() - is_signed));
    return std::clamp<std::int64_t>(value, is_signed != 0 ? -highest - 1 : 0, highest);
  }
  Word merge(Word into, std::int64_t value, unsigned part) const {
    const Word field = low_bits(bits()) << part * bits();
    return (into & ~field) | (static_cast<Word>(value) << part * bits() & field);
  }
};

// It is kept in the instruction's offset.
struct VideoForm {
  VideoOperand d;
  VideoOperand a;
  VideoOperand b;
  VideoOperation operation : 4;
  SecondOperation second : 2;
  bool wraps : 1;  // a shift's count
  bool plus_one : 1;
  std::uint8_t scale : 4;
  bool negates_product : 1;
  bool negates_addend : 1;
};

std::int64_t operate(const VideoForm& form, std::int64_t a, std::int64_t b) {
  const std::int64_t count = form.wraps ? b & 31 : std::clamp<std::int64_t>(b, 0, 32);
  switch (form.operation) {
    case VideoOperation::eq: return a == b;
    case VideoOperation::ne: return a != b;
    case VideoOperation::lt: return a < b;
    case VideoOperation::le: return a <= b;
    case VideoOperation::gt: return a > b;
    case VideoOperation::ge: return a >= b;
    case VideoOperation::add: return a + b;
    case VideoOperation::sub: return a - b;
    case VideoOperation::absdiff: return std::abs(a - b);
    case VideoOperation::min: return std::min(a, b);
    case VideoOperation::max: return std::max(a, b);
    case VideoOperation::avrg: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case VideoOperation::shl: return static_cast<std::int64_t>(static_cast<Word>(a) << count);
    case VideoOperation::shr: break;
  }
  return a >> count;
}

std::uint32_t scalar_video(In in, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  const auto form = std::bit_cast<VideoForm>(in.offset);
  std::int64_t value = operate(form, form.a.read(a), form.b.read(b));
  if (in.saturates) value = form.d.saturate(value);
  const std::int64_t other = VideoOperand{0, 4, form.d.is_signed}.read(c);
  switch (form.second) {
    case SecondOperation::add: return static_cast<Word>(value) + c;
    case SecondOperation::min: return std::min(value, other);
    case SecondOperation::max: return std::max(value, other);
    case SecondOperation::none: break;
  }
  return form.d.merge(c, value, form.d.parts);
}

std::uint32_t simd_video(In in, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  const auto form = std::bit_cast<VideoForm>(in.offset);
  const Word both = Word{b} << 32 | a;
  Word result = c;
  for (unsigned part = 0; part * form.d.bytes < 4; ++part) {
    if ((form.d.parts >> part & 1) == 0) continue;
    std::int64_t value = operate(form, form.a.read(both, part), form.b.read(both, part));
    if (in.saturates) value = form.d.saturate(value);
    result = form.second == SecondOperation::add ? result + value : form.d.merge(result, value, part);
  }
  return result;
}

// Whatever the manual says, a GPU takes the addend and factors of a whole word as signed.
std::uint32_t video_multiply_add(In in, std::uint32_t a, std::uint32_t b, std::int32_t c) {
  const auto form = std::bit_cast<VideoForm>(in.offset);
  const std::int64_t product =
      std::int64_t{static_cast<std::int32_t>(form.a.read(a))} * static_cast<std::int32_t>(form.b.read(b));
  const std::int64_t sum = (form.negates_product ? -product : product) +
                           (form.negates_addend ? -std::int64_t{c} : c) + (form.plus_one ? 1 : 0);
  return in.saturates ? form.d.saturate(sum >> form.scale) : sum >> form.scale;
}

// The register, and a selector such as "b1" or "h10" if it has one.
std::pair<ptx::Operand, std::string> split_selector(ptx::Operand operand) {
  operand.negated = false;
  const std::size_t dot = operand.name.rfind('.');
  if (dot == std::string::npos || operand.name.find_first_of("bh", dot) != dot + 1) return {operand, ""};
  std::string selector = operand.name.substr(dot + 1);
  operand.name.resize(dot);
  return {operand, selector};
}

// `results` is 1, 2 or 4, and `position` that of the operand.
VideoOperand read_selector(Decoder& decoder, const std::string& selector, unsigned results,
                           std::size_t position) {
  const unsigned bytes = results > 1 || selector.empty() ? 4 / results : selector[0] == 'h' ? 2 : 1;
  const bool is_mask = results > 1 && position == 0;
  std::string digits = selector.empty() ? "" : selector.substr(1);
  for (unsigned result = 0; result < results && selector.empty(); ++result)
    digits.insert(digits.begin(),
                  static_cast<char>('0' + result + (position == 2 && results > 1 ? results : 0)));
  if (digits.size() != results && !is_mask) decoder.reject();
  unsigned parts = 0;
  for (const char digit : digits) {
    const auto part = static_cast<unsigned>(digit - '0');
    if (part >= (results > 1 && !is_mask ? 8 : 4) / bytes) decoder.reject();
    parts = is_mask ? parts | 1U << part : parts << 3 | part;
  }
  return {static_cast<std::uint16_t>(parts), static_cast<std::uint16_t>(bytes), 0};
}

VideoForm take_video_operands(Decoder& decoder, unsigned results) {
  VideoForm form{};
  const std::array operands = {&form.d, &form.a, &form.b};
  for (std::size_t position = 0; position < operands.size(); ++position) {
    const auto [operand, selector] = split_selector(decoder.operand(position));
    *operands[position] = read_selector(decoder, selector, results, position);
    if (position > 0 || !decoder.opcode().starts_with("vset"))
      operands[position]->is_signed = ptx::is_signed(decoder.take_type());
    if (position == 0) decoder->out[0] = decoder.target(operand);
    if (position > 0) decoder->in[position - 1] = decoder.source(operand, Type::b32);
  }
  decoder->in[2] = decoder.operand_count() > 3
                       ? decoder.source(split_selector(decoder.operand(3)).first, Type::b32)
                       : decoder.literal(0);
  decoder->saturates = decoder.accept("sat");
  return form;
}

// In these scalar forms a GPU of compute capability 9.0 gives other results than the manual.
bool departs_from_manual(const VideoForm& form, bool saturates) {
  const bool merges = form.d.bytes < 4;
  const bool shifts_left = form.operation == VideoOperation::shl;
  const bool may_overflow =
      shifts_left || form.operation == VideoOperation::add || form.operation == VideoOperation::sub;
  const bool takes_extreme = form.second == SecondOperation::min || form.second == SecondOperation::max;
  const bool stays_small = form.d.is_signed != 0 && form.a.bytes < 4 && form.b.bytes < 4 && !shifts_left;
  return (form.d.bytes == 2 && form.d.parts == 1) ||
         (saturates && (merges || shifts_left || form.second != SecondOperation::none)) ||
         (may_overflow && takes_extreme && !stays_small);
}

void decode_video(Decoder& decoder) {
  static const std::map<std::string_view, VideoOperation> operations = {
      {"vadd", VideoOperation::add}, {"vsub", VideoOperation::sub}, {"vabsdiff", VideoOperation::absdiff},
      {"vmin", VideoOperation::min}, {"vmax", VideoOperation::max}, {"vavrg", VideoOperation::avrg},
      {"vshl", VideoOperation::shl}, {"vshr", VideoOperation::shr}};
  std::string_view name = decoder.opcode();
  const unsigned results = name.ends_with('2') ? 2 : name.ends_with('4') ? 4 : 1;
  if (results > 1) name.remove_suffix(1);
  VideoForm form = take_video_operands(decoder, results);
  form.operation = name == "vset"
                       ? static_cast<VideoOperation>(decoder.require({"eq", "ne", "lt", "le", "gt", "ge"}))
                       : operations.at(name);
  form.wraps = name.starts_with("vsh") && decoder.require({"clamp", "wrap"}) == 1;
  form.second = static_cast<SecondOperation>(decoder.choose({"add", "min", "max"}).value_or(3));
  if (results == 1 && departs_from_manual(form, decoder->saturates))
    throw ptx::Unsupported("this form of " + decoder.opcode() +
                           ", in which a GPU departs from the PTX manual");
  decoder->offset = std::bit_cast<Word>(form);
  decoder->run = results == 1 ? per_lane<scalar_video> : per_lane<simd_video>;
}

void decode_video_multiply_add(Decoder& decoder) {
  VideoForm form = take_video_operands(decoder, 1);
  form.plus_one = decoder.accept("po");
  form.scale = decoder.accept("shr7") ? 7 : decoder.accept("shr15") ? 15 : 0;
  form.negates_product = decoder.operand(1).negated != decoder.operand(2).negated;
  form.negates_addend = decoder.operand(3).negated;
  form.d.is_signed =
      form.a.is_signed != 0 || form.b.is_signed != 0 || form.negates_product || form.negates_addend;
  decoder->offset = std::bit_cast<Word>(form);
  decoder->run = per_lane<video_multiply_add>;
}

}  // namespace

std::span<const Opcode> video_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"vadd", decode_video},
      {"vadd2", decode_video},
      {"vadd4", decode_video},
      {"vsub", decode_video},
      {"vsub2", decode_video},
      {"vsub4", decode_video},
      {"vabsdiff", decode_video},
      {"vabsdiff2", decode_video},
      {"vabsdiff4", decode_video},
      {"vmin", decode_video},
      {"vmin2", decode_video},
      {"vmin4", decode_video},
      {"vmax", decode_video},
      {"vmax2", decode_video},
      {"vmax4", decode_video},
      {"vset", decode_video},
      {"vset2", decode_video},
      {"vset4", decode_video},
      {"vavrg2", decode_video},
      {"vavrg4", decode_video},
      {"vshl", decode_video},
      {"vshr", decode_video},
      {"vmad", decode_video_multiply_add},
  });
  return table;
}

}  // namespace warpgrade::sim
