#include "simulator/decoder/program.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/decoder/decoder.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word function_spacing = 16;

Word initial_bits(const LoadedModule& module, const ptx::Operand& value, Type type) {
  if (value.form != ptx::Operand::Form::name) return ptx::literal_bits(value, type);
  const Symbol* symbol = module.find(value.name);
  const Word address = symbol != nullptr ? symbol->address + value.value : 0;
  if (value.parts.empty() || value.parts.front().value == 0) return address;
  const Word mask = value.parts.front().value;
  return (address & mask) >> std::countr_zero(mask);
}

}  // namespace

const Symbol* LoadedModule::find(std::string_view name) const {
  for (const SymbolTable* table : {&own, visible}) {
    if (const auto found = table->find(name); found != table->end()) return &found->second;
  }
  return nullptr;
}

std::size_t Program::load(const std::vector<std::string_view>& texts) {
  Image& image = images_.emplace_back();
  for (const std::string_view text : texts) {
    declare(image, image.modules.emplace_back(LoadedModule{ptx::parse(text), {}, &image.visible}));
  }
  for (const LoadedModule& module : image.modules) initialise(module);
  return images_.size() - 1;
}

void Program::declare(Image& image, LoadedModule& module) {
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (variable.external && variable.space != Space::shared) continue;
    SymbolTable& table = variable.visible ? image.visible : module.own;
    if (!table.contains(variable.name)) table[variable.name] = place(variable);
  }
  for (const ptx::Function& function : module.syntax.functions) {
    const Word address = function_window.base + functions_.size() * function_spacing;
    functions_.push_back({&module, &function, nullptr});
    for (const ptx::Statement& statement : function.body) opcodes_.insert(statement.opcode);
    (function.visible ? image.visible : module.own)
        .emplace(function.name, Symbol{Symbol::Is::function, address});
  }
}

Symbol Program::place(const ptx::Variable& variable) {
  if (variable.space == Space::shared) return {Symbol::Is::shared_variable, place_shared(variable)};
  RegionKind kind = variable.space == Space::constant ? RegionKind::constant : RegionKind::variable;
  if (variable.managed) kind = RegionKind::managed;
  Region* region = memory_.allocate(kind, variable.bytes, short_name(variable.name));
  if (region == nullptr) throw ptx::Unsupported("variables larger than the simulated device's memory");
  return {Symbol::Is::variable, region->base};
}

Word Program::place_shared(const ptx::Variable& variable) {
  const std::string_view name = memory_.keep(short_name(variable.name));
  if (variable.external && variable.bytes == 0) {
    std::string_view& known = shared_[dynamic_shared_slot].name;
    if (known != name) known = dynamic_names_++ == 0 ? name : "dynamic shared memory";
    return shared_address_of(dynamic_shared_slot);
  }
  if (variable.bytes > shared_slot_bytes / 2 || shared_.size() == shared_window.size / shared_slot_bytes) {
    throw ptx::Unsupported("so many or such large __shared__ variables");
  }
  shared_.push_back({name, variable.bytes});
  return shared_address_of(shared_.size() - 1);
}

void Program::initialise(const LoadedModule& module) {
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (variable.external || variable.space == Space::shared) continue;
    Region* region = memory_.find(module.find(variable.name)->address);
    if (region == nullptr) continue;
    std::vector<std::byte> bytes(region->size);
    const std::size_t width = std::min<std::size_t>(ptx::bytes_of(variable.type), sizeof(Word));
    for (std::size_t index = 0; index < std::min(variable.initial.size(), bytes.size() / width); ++index) {
      const Word bits = initial_bits(module, variable.initial[index], variable.type);
      std::memcpy(&bytes[index * width], &bits, width);
    }
    write_region(*region, 0, bytes);
  }
}

void Program::reset_variables(unsigned device, unsigned devices) {
  for (std::size_t image = device; image < images_.size(); image += devices) {
    for (const LoadedModule& module : images_[image].modules) initialise(module);
  }
}

const Symbol* Program::find(std::size_t image, std::string_view name) const {
  if (image >= images_.size()) return nullptr;
  for (const LoadedModule& module : images_[image].modules) {
    if (const Symbol* symbol = module.find(name)) return symbol;
  }
  return nullptr;
}

Function* Program::function_at(Word address) {
  const Word offset = address - function_window.base;
  if (offset % function_spacing != 0 || offset / function_spacing >= functions_.size()) return nullptr;
  return &functions_[offset / function_spacing];
}

const Routine& Program::routine_of(Function& function) {
  if (function.routine) return *function.routine;
  function.routine = std::make_unique<Routine>(Decoder(*this, locations_, function).run());
  if (const auto known = gpu_frame_bytes.find(function.syntax->name); known != gpu_frame_bytes.end())
    function.routine->gpu_frame_bytes = known->second;
  if (on_decoded) on_decoded(*function.routine);
  return *function.routine;
}

}  // namespace warpgrade::sim
