// Reads the layouts of an entry's types from DWARF debug information.
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/type_probe.hpp"

namespace warpgrade {
namespace {

// A DWARF "debugging information entry": a type, a member, a parameter or a function.
class Die {
 public:
  explicit Die(const Dwarf_Die& die) : die_(die) {}

  int tag() const { return dwarf_tag(&die_); }
  bool has(unsigned attribute) const { return dwarf_hasattr_integrate(&die_, attribute) != 0; }

  std::string text(unsigned attribute = DW_AT_name) const {
    Dwarf_Attribute value;
    const char* found = dwarf_formstring(dwarf_attr_integrate(&die_, attribute, &value));
    return found != nullptr ? found : "";
  }

  // 0 if absent. A negative one is in two's complement.
  std::size_t number(unsigned attribute) const {
    Dwarf_Attribute value;
    Dwarf_Word found = 0;
    dwarf_formudata(dwarf_attr_integrate(&die_, attribute, &value), &found);
    return found;
  }

  std::size_t bytes() const {
    Dwarf_Word found = 0;
    dwarf_aggregate_size(&die_, &found);
    return found;
  }

  // Without typedefs and qualifiers. Nothing for void.
  std::optional<Die> type() const {
    std::optional<Die> found = written_type();
    if (found && dwarf_peel_type(&found->die_, &found->die_) != 0) return std::nullopt;
    return found;
  }

  bool has_const_type() const {
    const std::optional<Die> found = written_type();
    return found &&
           (found->tag() == DW_TAG_const_type || (found->tag() == DW_TAG_typedef && found->has_const_type()));
  }

  std::vector<Die> children() const {
    std::vector<Die> all;
    Dwarf_Die child;
    for (int end = dwarf_child(&die_, &child); end == 0; end = dwarf_siblingof(&child, &child))
      all.emplace_back(child);
    return all;
  }

 private:
  std::optional<Die> written_type() const {
    Dwarf_Attribute value;
    Dwarf_Die found;
    if (dwarf_formref_die(dwarf_attr_integrate(&die_, DW_AT_type, &value), &found) == nullptr)
      return std::nullopt;
    return Die(found);
  }

  mutable Dwarf_Die die_;  // libdw caches what it reads in it
};

enum class TypeUse : std::uint8_t { argument, result, element };

// Flattens one type into its fields. `subject` names it in errors.
class TypeFlattener {
 public:
  // A pointer to void stands for bytes.
  static DataType flatten(const std::optional<Die>& type, const std::string& subject, TypeUse use) {
    if (!type) return Scalar::u8;
    TypeFlattener flattener(subject, use);
    DataType& flat = flattener.flat_;
    flat.bytes = type->bytes();
    if (type->tag() != DW_TAG_base_type) flat.name = type->text();
    flattener.add(*type, "", 0);
    if (flat.fields.empty()) flattener.refuse("", "holds no data");
    return flat;
  }

 private:
  TypeFlattener(std::string subject, TypeUse use) : subject_(std::move(subject)), use_(use) {
    flat_.fields.clear();
    flat_.alignment = 1;
  }

  [[noreturn]] void refuse(const std::string& path, std::string_view problem) const {
    throw InputError(fmt::format("'{}{}' {}", subject_, path, problem));
  }

  void add_field(Field field) {
    constexpr std::size_t most_fields = 4096;
    if (flat_.fields.size() == most_fields)
      refuse("", fmt::format("holds more than {} numbers", most_fields));
    if (use_ != TypeUse::element && field.offset % size_of(field.scalar) != 0)
      refuse("", "is a packed struct, which can be passed only by pointer");
    flat_.alignment = std::max(flat_.alignment, size_of(field.scalar));
    flat_.fields.push_back(std::move(field));
  }

  Field number_field(const Die& type, const std::string& path, std::size_t offset) const {
    const std::size_t encoding = type.number(DW_AT_encoding);
    const std::size_t bytes = type.bytes();
    if (bytes > sizeof(double) || encoding == DW_ATE_complex_float ||
        (encoding == DW_ATE_float && bytes < sizeof(float)))
      refuse(path, fmt::format("has the type {}, which is not supported", type.text()));
    if (encoding == DW_ATE_float) return {bytes == sizeof(float) ? Scalar::f32 : Scalar::f64, path, offset};
    using enum Scalar;
    const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    const std::array by_width = is_signed ? std::array{i8, i16, i32, i64} : std::array{u8, u16, u32, u64};
    Field field{by_width.at(std::countr_zero(bytes)), path, offset};
    if (encoding == DW_ATE_boolean) field.enumerators = {{"false", 0}, {"true", 1}};
    return field;
  }

  void add_enum(const Die& type, const std::string& path, std::size_t offset) {
    Field field = number_field(type.type().value_or(type), path, offset);
    for (const Die& value : type.children())
      field.enumerators[value.text()] =
          static_cast<double>(static_cast<std::int64_t>(value.number(DW_AT_const_value)));
    add_field(std::move(field));
  }

  // A struct that is passed by value may point to buffers, as a matrix's descriptor does.
  void add_pointer(const Die& type, const std::string& path, std::size_t offset) {
    if (use_ == TypeUse::result) refuse(path, "is a pointer, which the entry cannot return");
    if (use_ == TypeUse::element)
      refuse(path, path.empty() ? "is a pointer to a pointer"
                                : "is a pointer inside a buffer, which a spec cannot fill");
    add_field(
        {.scalar = Scalar::u64,
         .path = path,
         .offset = offset,
         .pointee = std::make_shared<DataType>(flatten(type.type(), subject_ + path, TypeUse::element))});
  }

  // `extents` are the dimensions that are left, and `bytes` the size of all that they span.
  void add_array(const Die& element, std::span<const Die> extents, std::size_t bytes, const std::string& path,
                 std::size_t offset) {
    if (extents.empty()) return add(element, path, offset);
    const std::size_t count =
        extents[0].has(DW_AT_upper_bound) ? extents[0].number(DW_AT_upper_bound) + 1 : 0;
    for (std::size_t index = 0; index < count && bytes > 0; ++index)
      add_array(element, extents.subspan(1), bytes / count, fmt::format("{}[{}]", path, index),
                offset + index * (bytes / count));
  }

  void add_members(const Die& type, const std::string& path, std::size_t offset) {
    if (type.has(DW_AT_declaration))
      refuse(path, fmt::format("has the type {}, which no header defines", type.text()));
    std::vector<Die> members = type.children();
    std::erase_if(members, [](const Die& member) {
      return (member.tag() != DW_TAG_member && member.tag() != DW_TAG_inheritance) ||
             member.has(DW_AT_declaration);
    });
    // A union is seen through its first largest member.
    if (type.tag() == DW_TAG_union_type && !members.empty()) {
      if (use_ != TypeUse::element) refuse(path, "is a union, which can be passed only by pointer");
      members = {
          std::ranges::max(members, {}, [](const Die& member) { return member.type().value().bytes(); })};
    }
    for (const Die& member : members) {
      const std::string inner = member.text().empty() ? path : path + "." + member.text();
      if (member.has(DW_AT_bit_size)) refuse(inner, "is a bit-field, which is not supported");
      flat_.alignment = std::max(flat_.alignment, member.number(DW_AT_alignment));
      add(member.type().value(), inner, offset + member.number(DW_AT_data_member_location));
    }
  }

  void add(const Die& type, const std::string& path, std::size_t offset) {
    flat_.alignment = std::max(flat_.alignment, type.number(DW_AT_alignment));
    if (type.text() == "__half") return add_field({Scalar::u16, path, offset, NumberFormat::half});
    if (type.text() == "__nv_bfloat16") return add_field({Scalar::u16, path, offset, NumberFormat::bfloat16});
    switch (type.tag()) {
      case DW_TAG_base_type: return add_field(number_field(type, path, offset));
      case DW_TAG_enumeration_type: return add_enum(type, path, offset);
      case DW_TAG_pointer_type: return add_pointer(type, path, offset);
      case DW_TAG_array_type:
        return add_array(type.type().value(), type.children(), type.bytes(), path, offset);
      case DW_TAG_structure_type:
      case DW_TAG_class_type:
      case DW_TAG_union_type: return add_members(type, path, offset);
      default: refuse(path, "is not data that a spec can describe");
    }
  }

  std::string subject_;
  TypeUse use_;
  DataType flat_;
};

Parameter read_parameter(const Die& die, std::size_t position) {
  Parameter parameter{die.text()};
  if (parameter.name.empty()) throw InputError(fmt::format("parameter {} needs a type and a name", position));
  std::optional<Die> type = die.type();
  if (type.value().tag() == DW_TAG_pointer_type) parameter.passing = Passing::pointer;
  if (type->tag() == DW_TAG_reference_type)
    parameter.passing = type->has_const_type() ? Passing::const_reference : Passing::reference;
  if (parameter.passing != Passing::value) type = type->type();
  parameter.type = TypeFlattener::flatten(type, parameter.name,
                                          parameter.is_buffer() ? TypeUse::element : TypeUse::argument);
  return parameter;
}

std::optional<Die> find_probe(Dwfl* session) {
  std::optional<Die> found;
  const auto visit = [](Dwarf_Die* function, void* result) -> int {
    if (Die(*function).text() != "warpgrade_probe") return DWARF_CB_OK;
    static_cast<std::optional<Die>*>(result)->emplace(*function);
    return DWARF_CB_ABORT;
  };
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; !found && (unit = dwfl_nextcu(session, unit, &bias)) != nullptr;)
    dwarf_getfuncs(unit, visit, &found, 0);
  return found;
}

}  // namespace

void read_probe_types(const fs::path& object, Signature& signature) {
  // Unlike plain libdw, libdwfl applies the relocations of an object file. No other file is looked for.
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = [](auto...) { return -1; },
                                           .section_address = dwfl_offline_section_address};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  dwfl_report_offline(session.get(), "probe", object.c_str(), -1);
  dwfl_report_end(session.get(), nullptr, nullptr);
  const std::optional<Die> probe = find_probe(session.get());
  if (!probe)
    throw GraderFault(fmt::format("cannot read the entry's types from {}; delete it", object.string()));

  signature.parameters.clear();
  for (const Die& child : probe->children()) {
    if (child.tag() == DW_TAG_formal_parameter)
      signature.parameters.push_back(read_parameter(child, signature.parameters.size() + 1));
  }
  signature.returns.reset();
  if (probe->type()) signature.returns = TypeFlattener::flatten(probe->type(), "the result", TypeUse::result);
  signature.parameter_types =
      split_declaration(demangle(probe->text(DW_AT_linkage_name))).value_or(Declaration{}).parameters;
}

}  // namespace warpgrade
