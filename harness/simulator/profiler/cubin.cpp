#include "simulator/profiler/cubin.hpp"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace warpgrade::sim {
namespace {

// Beyond this, the analysis of a function would take too long.
constexpr std::size_t most_machine_instructions = 100'000;

// Takes little-endian numbers off the front of some bytes. Past their end it gives zeros.
struct CubinCursor {
  std::string_view rest;

  std::string_view bytes(std::uint64_t count) {
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return taken;
  }
  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    bytes(size).copy(reinterpret_cast<char*>(&value), size);
    return value;
  }
  std::uint64_t leb128(bool is_signed) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
      const std::uint64_t byte = number(1);
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return is_signed && byte >= 0x40 ? value | ~std::uint64_t{0} << (shift + 7) : value;
    }
    return value;
  }
};

class CubinReader {
 public:
  CubinReader(Elf* elf, unsigned architecture) {
    std::size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0) return;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
      GElf_Shdr header;
      const char* name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
      if (name == nullptr) continue;
      const Elf_Data* data = elf_rawdata(section, nullptr);
      sizes_[name] = header.sh_size;
      if (data != nullptr && data->d_buf != nullptr)
        sections_[name] = {static_cast<const char*>(data->d_buf), data->d_size};
    }
    read_code(architecture);
    read_attributes();
    read_relocations(sections_[".rel.nv_debug_line_sass"], sizeof(Elf64_Rel));
    read_relocations(sections_[".rela.nv_debug_line_sass"], sizeof(Elf64_Rela));
    for (CubinCursor units{sections_[".nv_debug_line_sass"]}; !units.rest.empty();)
      read_lines({units.bytes(units.number(4))});
    std::erase_if(functions, [](const auto& named) {
      return std::ranges::all_of(named.second.code, [](const auto& at) { return at.ptx_line == 0; });
    });
  }

  MachineFunctions functions;

 private:
  void read_code(unsigned architecture) {
    constexpr std::string_view prefix = ".text.";
    for (const auto& [name, bytes] : sections_) {
      const std::size_t count = bytes.size() / machine_instruction_bytes;
      if (!name.starts_with(prefix) || count > most_machine_instructions) continue;
      const std::string symbol = name.substr(prefix.size());
      MachineFunction& function = functions[symbol] = {architecture};
      // From Hopper on, the section includes what the system reserves for each block.
      const std::uint64_t shared = sizes_[".nv.shared." + symbol];
      function.shared_bytes = shared - std::min<std::uint64_t>(shared, architecture >= 90 ? 1024 : 0);
      for (CubinCursor words{bytes}; function.code.size() < count;) {
        const std::uint64_t low = words.number(8);
        function.code.push_back(
            decode_machine_instruction(low, words.number(8), function.code.size(), architecture));
      }
    }
  }

  MachineFunction* function_of_symbol(std::uint64_t number) {
    CubinCursor symbols{sections_[".symtab"]};
    symbols.bytes(number * sizeof(Elf64_Sym));
    CubinCursor names{sections_[".strtab"]};
    names.bytes(symbols.number(4));
    const auto found = functions.find(names.rest.substr(0, names.rest.find('\0')));
    return found == functions.end() ? nullptr : &found->second;
  }

  void read_attributes() {
    constexpr unsigned sized_format = 4;
    constexpr unsigned frame_size = 0x11;
    constexpr unsigned register_count = 0x2F;
    for (CubinCursor records{sections_[".nv.info"]}; !records.rest.empty();) {
      const std::uint64_t format = records.number(1);
      const std::uint64_t attribute = records.number(1);
      const std::uint64_t size = records.number(2);
      if (format != sized_format) continue;
      CubinCursor body{records.bytes(size)};
      MachineFunction* function = function_of_symbol(body.number(4));
      if (function != nullptr && attribute == register_count) function->registers = body.number(4);
      if (function != nullptr && attribute == frame_size) function->stack_bytes = body.number(4);
    }
  }

  void read_relocations(std::string_view bytes, std::size_t entry_bytes) {
    for (CubinCursor entries{bytes}; !entries.rest.empty();) {
      CubinCursor entry{entries.bytes(entry_bytes)};
      const std::uint64_t offset = entry.number(8);
      starts_[offset] = function_of_symbol(ELF64_R_SYM(entry.number(8)));
    }
  }

  // A DWARF line program. libdw reads none from a section of this name, or with NVIDIA's relocations.
  void read_lines(CubinCursor unit) {
    enum Step {
      extended,
      copy,
      advance_pc,
      advance_line,
      set_file,
      set_column,
      constant_add_pc = 8,
      fixed_advance_pc
    };
    unit.number(2);
    CubinCursor header{unit.bytes(unit.number(4))};
    const std::uint64_t quantum = header.number(1);
    header.number(1);
    const auto line_base = static_cast<std::int8_t>(header.number(1));
    const std::uint64_t line_range = std::max<std::uint64_t>(header.number(1), 1);
    const std::uint64_t opcode_base = header.number(1);
    while (!unit.rest.empty()) {
      const std::uint64_t step = unit.number(1);
      if (step >= opcode_base) {
        address_ += (step - opcode_base) / line_range * quantum;
        line_ += line_base + (step - opcode_base) % line_range;
        add_row();
      } else if (step == extended) {
        read_extended_step({unit.bytes(unit.leb128(false))});
      } else if (step == copy) {
        add_row();
      } else if (step == advance_pc) {
        address_ += unit.leb128(false) * quantum;
      } else if (step == advance_line) {
        line_ += unit.leb128(true);
      } else if (step == constant_add_pc) {
        address_ += (255 - opcode_base) / line_range * quantum;
      } else if (step == fixed_advance_pc) {
        address_ += unit.number(2);
      } else if (step == set_file || step == set_column) {
        unit.leb128(false);
      }
    }
  }

  void read_extended_step(CubinCursor body) {
    enum Step { end_sequence = 1, set_address };
    const std::uint64_t step = body.number(1);
    if (step == end_sequence) {
      add_row();
      function_ = nullptr;
      line_ = 1;
    } else if (step == set_address) {
      function_ = starts_[body.rest.data() - sections_[".nv_debug_line_sass"].data()];
      address_ = filled_ = row_line_ = 0;
    }
  }

  // A row holds until the next.
  void add_row() {
    if (function_ == nullptr) return;
    for (; filled_ < std::min(address_ / machine_instruction_bytes, function_->code.size()); ++filled_)
      function_->code[filled_].ptx_line = row_line_;
    row_line_ = line_;
  }

  std::map<std::string, std::string_view> sections_;
  std::map<std::string, std::uint64_t> sizes_;
  std::map<std::uint64_t, MachineFunction*> starts_;  // by their places in the line program
  MachineFunction* function_ = nullptr;
  std::uint64_t address_ = 0;
  std::uint64_t line_ = 1;
  std::size_t filled_ = 0;
  unsigned row_line_ = 0;
};

}  // namespace

MachineFunctions read_cubin(std::string bytes, unsigned architecture) {
  constexpr unsigned volta = 70;
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
  if (elf == nullptr || architecture < volta) return {};
  return CubinReader(elf.get(), architecture).functions;
}

}  // namespace warpgrade::sim
