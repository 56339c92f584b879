// Room for what observers remember about a warp, a block, a launch or the whole run. An observer declares a
// struct in its own file and asks for it by type, as in `block.state.get<MyCounts>()`, so the machine need
// not know of it.
#pragma once

#include <memory>
#include <vector>

namespace warpgrade::sim {

class ObserverState {
 public:
  // The owner's one T, which starts as T{}.
  template <typename T>
  T& get() {
    const std::size_t index = index_of<T>;
    if (index >= slots_.size() || !slots_[index]) [[unlikely]]
      create<T>();
    return static_cast<SlotFor<T>&>(*slots_[index]).value;
  }

  // Null until get() has been called for the type. It spares an owner that has no use for a T its resets.
  template <typename T>
  const T* find() const {
    const std::size_t index = index_of<T>;
    return index < slots_.size() && slots_[index] ? &static_cast<SlotFor<T>&>(*slots_[index]).value : nullptr;
  }

  // Makes every value T{} again, as one Block or Warp object serves many blocks of a grid.
  void reset() {
    for (const std::unique_ptr<Slot>& slot : slots_) {
      if (slot) slot->reset();
    }
  }

 private:
  struct Slot {
    virtual ~Slot() = default;
    virtual void reset() = 0;
  };

  template <typename T>
  struct SlotFor final : Slot {
    T value{};

    void reset() override { value = T{}; }
  };

  template <typename T>
  [[gnu::noinline]] void create() {
    if (index_of<T> >= slots_.size()) slots_.resize(index_of<T> + 1);
    slots_[index_of<T>] = std::make_unique<SlotFor<T>>();
  }

  // Each type gets its number before main starts.
  static inline std::size_t type_count = 0;
  template <typename T>
  static inline const std::size_t index_of = type_count++;

  std::vector<std::unique_ptr<Slot>> slots_;
};

}  // namespace warpgrade::sim
