// The fix for a racing update such as `bins[value]++`: its load, its arithmetic and its store become one step
// for each thread, and count as an atomic.
#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "simulator/fixes/patches.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

struct Update {
  Instruction* load = nullptr;
  std::vector<const Instruction*> arithmetic;  // all that depends on the load, up to the store
};

struct UpdatesByStore {
  std::unordered_map<const Instruction*, Update> updates;
};

// The load of the same address whose value the store's depends on, in the same basic block.
std::optional<Update> update_ending_at(Routine& routine, std::size_t store_at) {
  const Instruction& store = routine.code[store_at];
  const auto loads_same_address = [&](const Instruction& other) {
    return other.role == Role::load && other.in[0] == store.in[0] && other.offset == store.offset &&
           other.count == 1 && other.type_bytes == store.type_bytes;
  };
  std::size_t at = store_at;
  while (!loads_same_address(routine.code[at])) {
    if (routine.code[at--].starts_block) return std::nullopt;
  }
  Update update{&routine.code[at]};
  std::set<Register> dependent = {update.load->out[0]};
  for (++at; at < store_at; ++at) {
    const Instruction& next = routine.code[at];
    if (std::ranges::none_of(next.in, [&](Register operand) { return dependent.contains(operand); }))
      continue;
    if (next.role > Role::copy || next.guard != no_register) return std::nullopt;
    update.arithmetic.push_back(&next);
    dependent.insert(next.out[0]);
  }
  return dependent.contains(store.in[1]) ? std::optional(update) : std::nullopt;
}

// The value is read again at the store. This one only keeps the arithmetic in between defined.
void run_placeholder_load(Warp& warp, const Instruction& load, Mask lanes) {
  warp.set_defined(load.out[0], lanes);
}

void run_update(Warp& warp, const Instruction& store, Mask lanes) {
  const Update& update = warp.device.state.get<UpdatesByStore>().updates.at(&store);
  for (const unsigned lane : EachLane(lanes)) {
    Word value = 0;
    // The store reports a bad address.
    peek(warp, lane, generic_address(warp, store, lane),
         std::as_writable_bytes(std::span(&value, 1)).first(store.type_bytes));
    warp[update.load->out[0]][lane] = update.load->extend(value);
    for (const Instruction* step : update.arithmetic) step->run(warp, *step, lane_bit(lane));
    original_handler(warp, store)(warp, store, lane_bit(lane));
  }
}

}  // namespace

void make_updates_atomic(Device& device, Routine& routine) {
  for (std::size_t at = 0; at < routine.code.size(); ++at) {
    Instruction& store = routine.code[at];
    if (store.role != Role::store || store.count != 1 || !is_on_fixed_line(device, store.location)) continue;
    const std::optional<Update> update = update_ending_at(routine, at);
    if (!update) continue;
    device.state.get<UpdatesByStore>().updates[&store] = *update;
    update->load->run = run_placeholder_load;
    wrap(device, store, run_update);
    store.role = Role::atomic;
    store.strength = Strength::atomic;
  }
}

}  // namespace warpgrade::sim
