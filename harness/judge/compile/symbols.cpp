#include "judge/compile/symbols.hpp"

#include <gelf.h>

#include <memory>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

void add_table(Elf* elf, Elf_Scn* section, const GElf_Shdr& header, Symbols& symbols) {
  Elf_Data* table = elf_getdata(section, nullptr);
  GElf_Sym symbol;
  for (int index = 1; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
    const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (name == nullptr) continue;
    const bool is_function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
    if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) {
      if (is_function) symbols.local_functions.emplace_back(name);
    } else if (symbol.st_shndx == SHN_UNDEF) {
      symbols.undefined.emplace_back(name);
    } else if (GELF_ST_BIND(symbol.st_info) == STB_WEAK) {
      symbols.weak.emplace_back(name);
    } else if (is_function) {
      symbols.functions.emplace_back(name);
    }
  }
}

void add_object(Elf* elf, Symbols& symbols) {
  GElf_Ehdr file_header;
  if (elf == nullptr || gelf_getehdr(elf, &file_header) == nullptr)
    throw GraderFault("the compiler's output is not an ELF file");
  const GElf_Word wanted = file_header.e_type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == wanted)
      add_table(elf, section, header, symbols);
  }
}

}  // namespace

void add_symbols(const fs::path& file, Symbols& symbols) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  std::optional<std::string> image = fs::is_symlink(file) ? std::nullopt : read_file_if_present(file);
  if (!image) throw GraderFault("the compiler left no " + file.filename().string());
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(image->data(), image->size()), elf_end);
  if (!elf || elf_kind(elf.get()) != ELF_K_AR) return add_object(elf.get(), symbols);
  for (Elf_Cmd next = ELF_C_READ_MMAP; Elf* member = elf_begin(-1, next, elf.get()); elf_end(member)) {
    if (elf_kind(member) == ELF_K_ELF) add_object(member, symbols);
    next = elf_next(member);
  }
}

}  // namespace warpgrade
