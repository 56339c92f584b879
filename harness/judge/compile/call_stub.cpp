#include "judge/compile/call_stub.hpp"

#include <array>

#include <fmt/format.h>

#include "protocol/job.hpp"
#include "system/mapping.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view stub_template =
#include "judge/compile/call_stub.cpp.in.inc"
    ;

std::string_view cpp_type(const Field& field) {
  // In the order of the enumeration.
  constexpr std::array names = {"signed char", "unsigned char", "short",         "unsigned short", "int",
                                "unsigned",    "long",          "unsigned long", "float",          "double"};
  return field.pointee ? "void*" : names.at(static_cast<std::size_t>(field.scalar));
}

class StubWriter {
 public:
  std::string call_of(const Signature& entry) {
    std::string arguments;
    for (const Parameter& parameter : entry.parameters) arguments += ", " + argument(parameter);
    if (entry.is_kernel) return fmt::format("launch(words + {}{})", next_word_, arguments);
    return fmt::format("call<{}>({}{})", entry.returns ? type_name(*entry.returns) : "void",
                       entry.returns_struct() ? take_word("void*") : "nullptr", arguments);
  }

  const std::string& structs() const { return structs_; }

 private:
  std::string take_word(std::string_view type) {
    return fmt::format("from<{}>(words[{}])", type, next_word_++);
  }

  // Calling conventions look only at the kinds and offsets of a struct's numbers, not at how it nests.
  // Padding is made by alignment, because a member in its place would change the registers that are used.
  std::string type_name(const DataType& type) {
    if (type.fields.size() == 1 && type.bytes == size_of(type.fields[0].scalar))
      return std::string(cpp_type(type.fields[0]));
    std::string name = fmt::format("Struct{}", struct_count_++);
    structs_ += fmt::format("struct alignas({}) {} {{\n", type.alignment, name);
    std::size_t end = 0;
    for (const Field& field : type.fields) {
      std::size_t alignment = size_of(field.scalar);
      while (round_up(end, alignment) < field.offset && end > 0) alignment *= 2;
      structs_ += fmt::format("  alignas({}) {} at_{};\n", alignment, cpp_type(field), field.offset);
      end = field.offset + size_of(field.scalar);
    }
    structs_ += "};\n";
    return name;
  }

  std::string argument(const Parameter& parameter) {
    if (parameter.is_buffer()) return take_word("void*");
    std::vector<std::string> fields;
    fields.reserve(parameter.type.fields.size());
    for (const Field& field : parameter.type.fields) fields.push_back(take_word(cpp_type(field)));
    const std::string value =
        fmt::format("Value<{}>{{{}}}", type_name(parameter.type), fmt::join(fields, ", "));
    return parameter.passing == Passing::value ? value : fmt::format("address_of({})", value);
  }

  std::string structs_;
  std::size_t struct_count_ = 0;
  std::size_t next_word_ = 0;
};

}  // namespace

std::string call_stub(const Signature& entry, const StubTarget& target) {
  StubWriter writer;
  std::string text = replace_all(std::string(stub_template), "@CALL@", writer.call_of(entry));
  text = replace_all(text, "@STRUCTS@", writer.structs());
  text = replace_all(text, "@NAME@", call_stub_symbol);
  text = replace_all(text, "@ADDRESS@",
                     target.is_pointer ? "*reinterpret_cast<void**>(warpgrade_target)" : "warpgrade_target");
  return replace_all(text, "@SYMBOL@", target.symbol);
}

}  // namespace warpgrade
