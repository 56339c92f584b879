// Drafts `entry`, `launch`, `buffers` and `cases` from a function or a kernel and from how it is called.
#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include <fmt/format.h>

#include "authoring/draft/entry_choice.hpp"
#include "authoring/draft/pointer_use.hpp"
#include "authoring/draft/shape_draft.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"
#include "task/signature.hpp"

namespace warpgrade::draft {
namespace {

using Formulas = std::vector<std::string>;

bool sounds_like_size(const std::string& name) {
  static const std::regex size(
      "[nmkwh]|n[xyz]|n_.*|num.*|.*(len|length|size|count|width|height|rows|cols|columns|pixels|elements)",
      std::regex::icase);
  return std::regex_match(name.substr(name.rfind('.') + 1), size);
}

bool is_plain_integer(const Slot& slot) {
  return !slot.field.pointee && !slot.field.is_floating() && slot.field.enumerators.empty();
}

std::string random_fill(const DataType& type, const PointerUse& use) {
  const auto holds = [&](double value) {
    return std::ranges::all_of(type.fields, [&](const Field& field) { return field.can_hold(value); });
  };
  if (std::ranges::all_of(type.fields, &Field::is_floating)) return "uniform(-1, 1)";
  if (use.gives_indices) return "integers(0, 9)";
  return holds(-9) ? "integers(-9, 9)" : holds(255) ? "integers(0, 255)" : "integers(0, 1)";
}

std::string tolerances_for(const DataType& type) {
  if (std::ranges::none_of(type.fields, &Field::is_floating)) return "";
  const bool is_coarse = type.fields.front().format != NumberFormat::native;
  return fmt::format("tolerance: {0}, relative_tolerance: {0}", is_coarse ? "1e-2" : "1e-4");
}

std::string in_elements(const std::string& bytes, std::size_t element) {
  const std::regex product(fmt::format(R"({0} \* ([\w *]+)|([\w *]+) \* {0})", element));
  std::smatch count;
  if (std::regex_match(bytes, count, product)) return count.str(1) + count.str(2);
  return element == 1 ? bytes : fmt::format("({}) / {}", bytes, element);
}

class EntryDrafter {
 public:
  EntryDrafter(const Assignment& assignment, const Function& entry, Signature signature, Notes& notes)
      : assignment_(assignment),
        entry_(entry),
        signature_(std::move(signature)),
        slots_(slots_of(signature_)),
        site_(find_call_site(assignment, entry)),
        notes_(notes) {}

  // Its guesses are added to the notes.
  std::string keys() {
    choose_sizes();
    std::string text = fmt::format("entry: {}\n", yaml_text(entry_.declaration));
    if (entry_.is_kernel) text += launch_key();
    if (const std::string tolerances = signature_.returns ? tolerances_for(*signature_.returns) : "";
        !tolerances.empty())
      text += fmt::format("returns: {{{}}}\n", tolerances);
    std::string buffers;
    for (const Slot& slot : slots_) buffers += slot.field.pointee ? buffer_key(slot) : "";
    if (!buffers.empty()) {
      text += "\nbuffers:\n" + buffers;
      notes_.to_do.emplace_back(
          "Check each buffer's size, fill and tolerance: they follow from how the solution uses it.");
    }
    return text + "\ncases:\n" + case_keys();
  }

 private:
  void choose_sizes() {
    for (const Slot& slot : slots_) {
      if (is_plain_integer(slot) && sounds_like_size(slot.name)) sizes_.push_back(slot.name);
    }
    const auto first = std::ranges::find_if(slots_, is_plain_integer);
    if (sizes_.empty() && first != slots_.end()) sizes_.push_back(first->name);
  }

  // With the first size, if the grid is that divided by a constant and so misses any remainder.
  void note_size_limits(const Formulas& grid, const Formulas& block) {
    static const std::regex exact(R"(floor\(\w+ / (\d{1,6})\))");
    if (std::smatch divisor; std::regex_match(grid.front(), divisor, exact)) {
      multiple_ = std::max(1, std::stoi(divisor[1]));
      notes_.guesses.push_back(
          fmt::format("The grid leaves out any remainder, so sizes are multiples of {}.", multiple_));
    }
    const auto is_fixed = [](const Formulas& formulas) { return std::ranges::all_of(formulas, is_digits); };
    if (!is_fixed(grid) || !is_fixed(block)) return;
    threads_ = 1;
    for (const Formulas* extents : {&grid, &block}) {
      for (const std::string& extent : *extents) threads_ *= std::stod(extent);
    }
  }

  std::string launch_key() {
    std::optional<Formulas> grid, block;
    std::optional<std::string> shared = "0";
    if (site_) {
      const std::vector<Tokens>& launch = site_->call().launch;
      grid = site_->dimensions(launch[0]);
      block = site_->dimensions(launch[1]);
      if (launch.size() > 2) shared = site_->formula(launch[2]);
    }
    if (grid && block && shared) {
      notes_.guesses.emplace_back(
          "The grid and the block are those of the launch in the assignment's own code.");
    } else {
      notes_.to_do.emplace_back("Fill in 'launch': no launch of the kernel could be followed in full.");
    }
    if (!block) block = sizes_.size() > 1 ? Formulas{"16", "16"} : Formulas{"256"};
    if (!grid) {
      grid = Formulas(block->size(), "1");
      for (std::size_t axis = 0; axis < std::min(sizes_.size(), block->size()); ++axis)
        (*grid)[axis] = fmt::format("ceil({} / ({}))", sizes_[axis], (*block)[axis]);
    }
    note_size_limits(*grid, *block);
    const auto written = [](const Formulas& list) {
      return list.size() == 1 ? yaml_text(list[0]) : yaml_list(list);
    };
    return fmt::format("launch: {{grid: {}, block: {}{}}}\n", written(*grid), written(*block),
                       shared.value_or("0") == "0" ? "" : ", shared: " + yaml_text(*shared));
  }

  // As in a[row * n + column].
  bool indexes_square(const std::string& size) const {
    return std::ranges::any_of(assignment_.solution.outlines(), [&](const Outline* file) {
      const Tokens row = {"*", size, "+"};
      return std::search(file->tokens.begin(), file->tokens.end(), row.begin(), row.end()) !=
             file->tokens.end();
    });
  }

  std::string buffer_size(const Slot& slot, const PointerUse& use) const {
    const auto parameter = std::ranges::find(signature_.parameters, slot.name, &Parameter::name);
    const bool is_reference =
        parameter != signature_.parameters.end() && parameter->passing == Passing::reference;
    if (is_reference || (!use.is_indexed && (use.writes || use.accumulates))) return "1";
    const std::size_t element = size_of(*slot.field.pointee);
    const std::optional<std::string> bytes = site_ ? site_->allocation_for(slot.name) : std::nullopt;
    if (bytes && !is_digits(*bytes)) return in_elements(*bytes, element);
    // A constant may stand for the size that the cases vary, unless nothing varies or it is a table's.
    constexpr double largest_table = 4096;
    if (bytes && is_digits(*bytes) && (sizes_.empty() || std::stod(*bytes) <= largest_table) &&
        !is_sized_like_call(*bytes, element))
      return fmt::to_string(std::stoull(*bytes) / element);
    if (sizes_.empty()) return fmt::to_string(threads_ > 0 ? threads_ : 1024);
    if (sizes_.size() == 1 && indexes_square(sizes_[0])) return fmt::format("{0} * {0}", sizes_[0]);
    // Of three sizes, as in a matrix product, it is unknown which two a buffer has.
    if (sizes_.size() > 2) return fmt::format("max(max({}, {}), {})^2", sizes_[0], sizes_[1], sizes_[2]);
    return fmt::format("{}", fmt::join(sizes_, " * "));
  }

  bool is_sized_like_call(const std::string& bytes, std::size_t element) const {
    return !sizes_.empty() &&
           site_->constant_for(sizes_[0]) == std::stod(bytes) / static_cast<double>(element);
  }

  // As when it copies back only as many elements as it then returns.
  bool defines_only_returned_part(const PointerUse& use) const {
    const auto last = std::find(entry_.body.rbegin(), entry_.body.rend(), "return");
    return signature_.returns && last != entry_.body.rend() && last != entry_.body.rbegin() &&
           mentions(use.bytes_copied_back, *(last - 1)) && !mentions(entry_.parameters, *(last - 1));
  }

  std::string buffer_key(const Slot& slot) {
    const DataType& type = *slot.field.pointee;
    const std::vector<const Outline*> files = all_outlines(assignment_);
    const PointerUse use = pointer_use(entry_, slot.name.substr(slot.name.rfind('.') + 1), files);
    const bool is_const =
        std::regex_search(entry_.declaration, std::regex(R"(const[^,(]*\*[^,]*\b)" + slot.name + R"(\b)"));
    const bool is_output = !is_const && (use.writes || use.accumulates || !use.reads);
    Formulas keys = {"size: " + yaml_text(buffer_size(slot, use))};
    const auto parameter = std::ranges::find(signature_.parameters, slot.name, &Parameter::name);
    const bool is_pointer =
        parameter != signature_.parameters.end() && parameter->passing == Passing::pointer;
    if (is_pointer && !entry_.is_kernel && !use.reaches_kernel && (use.reads || use.writes)) {
      keys.emplace_back("memory: pageable");
      notes_.guesses.push_back(fmt::format("'{}' is a host pointer, as no kernel is given it.", slot.name));
    }
    if (!is_output || use.reads) keys.push_back("fill: " + yaml_text(random_fill(type, use)));
    if (is_output && !use.reads && use.accumulates) keys.emplace_back("fill: constant(0)");
    if (is_output) keys.emplace_back("output: true");
    if (is_output && !tolerances_for(type).empty()) keys.push_back(tolerances_for(type));
    if (is_output && defines_only_returned_part(use)) {
      keys.emplace_back("where: i < returned");
      notes_.guesses.push_back(
          fmt::format("Only as many elements of '{}' count as the function returns.", slot.name));
    }
    return fmt::format("  {}: {{{}}}\n", slot.name, fmt::join(keys, ", "));
  }

  struct CasePlan {
    const char* name;
    double length;                // for one size
    std::array<double, 3> sides;  // for several
    double multiples;
    double share_of_threads;  // of a fixed launch
  };

  std::string value_of(const Slot& slot, const CasePlan& plan, std::size_t case_index) const {
    const std::size_t axis = std::ranges::find(sizes_, slot.name) - sizes_.begin();
    if (axis < sizes_.size()) {
      const bool is_flat = sizes_.size() == 1 && !indexes_square(slot.name);
      const double usual = is_flat ? plan.length : plan.sides.at(axis % 3);
      if (multiple_ > 1) return fmt::to_string(plan.multiples * multiple_);
      if (threads_ == 0) return fmt::to_string(usual);
      const double most = is_flat ? threads_ : std::floor(std::sqrt(threads_));
      return fmt::to_string(std::min(usual, std::max(1.0, std::floor(plan.share_of_threads * most))));
    }
    if (const auto& names = slot.field.enumerators; !names.empty())
      return std::next(names.begin(), static_cast<std::ptrdiff_t>(case_index % names.size()))->first;
    if (const auto given = site_ ? site_->constant_for(slot.name) : std::nullopt)
      return fmt::to_string(*given);
    return slot.field.is_floating() ? "1.5" : slot.field.can_hold(3) ? "3" : "1";
  }

  std::string case_keys() {
    constexpr std::array<CasePlan, 4> plans = {{{"usual", 2048, {64, 32, 48}, 4, 1},
                                                {"odd", 1000, {37, 29, 21}, 3, 0.7},
                                                {"smallest", 1, {1, 1, 1}, 1, 0},
                                                {"unseen", 3001, {50, 43, 35}, 5, 0.9}}};
    std::string text;
    for (std::size_t index = 0; index < plans.size(); ++index) {
      const bool is_hidden = index + 1 == plans.size();
      if (sizes_.empty() && index > 0 && !is_hidden) continue;
      Formulas values;
      for (const Slot& slot : slots_) {
        if (!slot.field.pointee) values.push_back(slot.name + ": " + value_of(slot, plans.at(index), index));
      }
      if (is_hidden) values.emplace_back("hidden: true");
      text += fmt::format("  {}: {{{}}}\n", plans.at(index).name, fmt::join(values, ", "));
    }
    notes_.to_do.emplace_back("Check the cases' values: they are made up, and small enough to simulate.");
    return text;
  }

  const Assignment& assignment_;
  const Function& entry_;
  Signature signature_;
  std::vector<Slot> slots_;
  std::optional<CallSite> site_;
  Notes& notes_;
  std::vector<std::string> sizes_;  // the parameters that the cases vary
  int multiple_ = 1;
  double threads_ = 0;  // of a launch that does not grow with the sizes
};

std::string empty_definition(const Assignment& assignment, const Function& entry, bool returns) {
  std::string text;
  for (const auto& file : assignment.solution.files) {
    for (const Include& include : includes_of(decode_text(file.second)))
      text += include.quoted ? fmt::format("#include \"{}\"\n", include.name)
                             : fmt::format("#include <{}>\n", include.name);
  }
  return fmt::format("{}{} {{\n  // TODO\n{}}}\n", text.empty() ? "" : text + "\n", entry.declaration,
                     returns ? "  return {};\n" : "");
}

}  // namespace

std::optional<ShapeDraft> draft_entry(const Assignment& assignment, Notes& notes) {
  const Function* entry = choose_entry(assignment);
  if (entry == nullptr) return std::nullopt;
  ShapeDraft draft{.main_case = "usual", .support = files_that_solution_uses(assignment)};
  Sources headers = draft.support;
  std::erase_if(headers, [](const auto& file) { return !is_header_file(file.first); });
  Signature signature;
  try {
    signature = parse_signature(entry->declaration, headers);
  } catch (const InputError& error) {
    notes.guesses.push_back(
        fmt::format("The grader cannot call {} itself: {}.", entry->name, line_of(error.what(), 1)));
    return std::nullopt;
  }
  notes.guesses.push_back(
      fmt::format("Students write the {} {}, which the grader calls on inputs of its own; --program runs the "
                  "assignment's "
                  "main instead.",
                  entry->is_kernel ? "kernel" : "function", entry->name));
  if (entry->name == entry->qualified_name)
    draft.empty_starter = empty_definition(assignment, *entry, signature.returns.has_value());
  draft.keys = EntryDrafter(assignment, *entry, std::move(signature), notes).keys();
  return draft;
}

}  // namespace warpgrade::draft
