// cp.async: copies from global to shared memory that a thread issues now and waits for later. Each is a load
// and a store, so the data moves at once; checkers/copies_in_flight.cpp finds the uses that come too soon.
#include "simulator/isa/async_events.hpp"
#include "simulator/isa/mbarriers.hpp"
#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// `variant` is the action, and `offset` the groups that may stay in flight.
void run_copy_sync(Warp& warp, In in, Mask lanes) {
  warp.device.observers.notify(
      CopySync{{warp, in, lanes}, static_cast<CopyAction>(in.variant), static_cast<unsigned>(in.offset)});
}

void set_copy_sync(Decoder& decoder, CopyAction action) {
  decoder->variant = static_cast<std::uint8_t>(action);
  decoder->run = run_copy_sync;
}

// Reads in[1] bytes, fewer than the copy's size, into words that hold zeros. It advances in[0] as it goes.
void run_short_load(Warp& warp, In in, Mask lanes) {
  for (unsigned byte = 0; lanes != 0; ++byte) {
    for (Accesses accesses(warp, in, lanes); accesses.next();) {
      const Access& access = *accesses;
      for (const unsigned lane : EachLane(access.lanes)) {
        std::byte value{};
        read_region(*access.region, access.offsets[lane], {&value, 1});
        warp[in.out[byte / 4]][lane] |= std::to_integer<Word>(value) << (8 * (byte % 4));
      }
    }
    for (const unsigned lane : EachLane(lanes)) {
      ++warp[in.in[0]][lane];
      if (from_word<std::uint32_t>(warp[in.in[1]][lane]) <= byte + 1) lanes &= ~lane_bit(lane);
    }
  }
}

// Loads the first `available` of the words' bytes, and makes the rest zero.
void lower_short_load(Decoder& decoder, const Address& from, std::span<const Register> words,
                      Register available) {
  const Word size = 4 * words.size();
  for (const Register word : words)
    decoder.emit(make_operation(decoder, "mov.b32", {word, decoder.literal(0)}));
  const Register is_whole = new_predicate(decoder);
  const Register is_short = new_predicate(decoder);
  const Register scratch = decoder.temporary();
  decoder.emit(make_operation(decoder, "setp.ge.u32", {is_whole, available, decoder.literal(size)}));
  decoder.emit(only_where(is_whole, make_access(decoder, "ld.b32", from, words)));

  decoder.emit(make_operation(decoder, "sub.u32", {scratch, available, decoder.literal(1)}));
  decoder.emit(make_operation(decoder, "setp.lt.u32", {is_short, scratch, decoder.literal(size - 1)}));
  decoder.emit(only_where(is_short, make_operation(decoder, "mov.b64", {scratch, from.base})));
  Instruction load = make_access(decoder, "ld.b8", {from.space, scratch, from.offset}, words.first(1));
  std::ranges::copy(words, load.out.begin());
  load.in[1] = available;
  load.run = run_short_load;
  decoder.emit(only_where(is_short, load));
}

// The register with the bytes that the source has, or none if it has all `size`.
Register take_source_size(Decoder& decoder, Word size) {
  const std::size_t operands = decoder.operand_count() - (decoder.accept("L2::cache_hint") ? 1 : 0);
  if (operands == 3) return no_register;
  const ptx::Operand& given = decoder.operand(3);
  if (given.form == ptx::Operand::Form::integer && given.value >= size) return no_register;
  const Register value = decoder.source(given, Type::u32);
  if (!decoder.is_predicate(given)) return value;
  const Register available = decoder.temporary();
  decoder.emit(
      make_operation(decoder, "selp.b32", {available, decoder.literal(0), decoder.literal(size), value}));
  return available;
}

void decode_plain_copy(Decoder& decoder) {
  decoder.require({"ca", "cg"});
  if (decoder.take_space() != Space::shared || decoder.take_space() != Space::global) decoder.reject();
  const Address to = take_address(decoder, decoder.operand(0), Space::shared);
  const Address from = take_address(decoder, decoder.operand(1), Space::global);
  const Word size = decoder.operand(2).value;
  if (size != 4 && size != 8 && size != 16) decoder.reject();
  const Register available = take_source_size(decoder, size);
  decoder.accept_prefixed("L2::");

  const std::vector<Register> words = temporaries(decoder, size / 4);
  if (available == no_register) {
    decoder.emit(make_access(decoder, "ld.b32", from, words));
  } else {
    lower_short_load(decoder, from, words, available);
  }
  *decoder = make_access(decoder, "st.b32", to, words);
  decoder->asynchronous = true;
}

// The operands are the two addresses, the size and the bytes that are done. The results are the addresses of
// the next piece, whether there is one, and the bytes that are done with it.
void run_next_piece(Warp& warp, In in, Mask lanes) {
  for (const Register operand : std::span(in.in).first(3))
    require_defined(warp, in, operand, lanes, Use::address);
  for (const unsigned lane : EachLane(lanes)) {
    const Word done = warp[in.in[3]][lane];
    warp[in.out[0]][lane] = warp[in.in[0]][lane] + done;
    warp[in.out[1]][lane] = warp[in.in[1]][lane] + done;
    warp[in.out[2]][lane] =
        to_word(done + bulk_piece_bytes <= from_word<std::uint32_t>(warp[in.in[2]][lane]));
    warp[in.out[3]][lane] = done + bulk_piece_bytes;
  }
  for (const Register result : in.out) warp.set_defined(result, lanes);
}

void run_piece_loop(Warp& warp, In in, Mask lanes) {
  warp.jump(in, warp.frame().routine->code[in.target], lanes);
}

// Only the form that cuda::memcpy_async uses: contiguous bytes, into this block's shared memory.
void decode_bulk_copy(Decoder& decoder) {
  if (decoder.take_space() != Space::shared || decoder.take_space() != Space::global) decoder.reject();
  decoder.require({"mbarrier::complete_tx::bytes"});
  decoder.accept("L2::cache_hint");
  Address to = take_address(decoder, decoder.operand(0), Space::shared);
  Address from = take_address(decoder, decoder.operand(1), Space::global);
  const Register size = decoder.source(decoder.operand(2), Type::u32);
  const Address barrier = take_address(decoder, decoder.operand(3), Space::shared);

  const Register has_piece = new_predicate(decoder);
  const Register done = decoder.temporary();
  decoder.emit(make_operation(decoder, "mov.b64", {done, decoder.literal(0)}));
  Instruction next = make_helper(decoder, run_next_piece);
  next.in = {to.base, from.base, size, done, no_register, no_register};
  next.out = {to.base = decoder.temporary(), from.base = decoder.temporary(), has_piece, done};
  Instruction loop = make_helper(decoder, run_piece_loop);
  loop.role = Role::branch;
  loop.flag = true;
  loop.target = decoder.emit(next);
  const std::vector<Register> words = temporaries(decoder, bulk_piece_bytes / 4);
  for (Instruction access :
       {make_access(decoder, "ld.b32", from, words), make_access(decoder, "st.b32", to, words)}) {
    access.asynchronous = true;
    access.variant = bulk_variant;
    decoder.emit(only_where(has_piece, access));
  }
  decoder.emit(only_where(has_piece, loop));
  decode_bulk_completion(decoder, barrier, size);
}

void decode_async_copy(Decoder& decoder) {
  decoder.require({"async"});
  decoder.routine().copies_asynchronously = true;
  if (decoder.accept("bulk")) return decode_bulk_copy(decoder);
  if (decoder.accept("commit_group")) return set_copy_sync(decoder, CopyAction::commit);
  if (decoder.accept("wait_all")) return set_copy_sync(decoder, CopyAction::wait_for_all);
  if (decoder.accept("wait_group")) {
    decoder->offset = decoder.operand(0).value;
    return set_copy_sync(decoder, CopyAction::wait_for_groups);
  }
  if (!decoder.accept("mbarrier")) return decode_plain_copy(decoder);
  decoder.require({"arrive"});
  decoder.set_type();
  const bool arrives = decoder.accept("noinc");
  decode_copies_arrival(decoder, take_address(decoder, decoder.operand(0), decoder.take_space()), arrives);
}

}  // namespace

std::span<const Opcode> async_copy_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({{"cp", decode_async_copy}});
  return table;
}

}  // namespace warpgrade::sim
