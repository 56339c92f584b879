// Marks as a workbook: a summary, then a sheet for each task. Text is written as text, never as a formula.
#include <xlsxwriter.h>

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "output/exports/formats.hpp"
#include "output/exports/grid.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// The first characters of valid UTF-8.
std::string first_characters(const std::string& text, std::size_t count) {
  std::size_t end = 0;
  for (std::size_t seen = 0; end < text.size(); ++end) {
    if ((static_cast<unsigned char>(text[end]) & 0xC0) != 0x80 && seen++ == count) break;
  }
  return text.substr(0, end);
}

// A workbook reads "_x0041_" as the letter A, and must write that way the two characters that XML forbids and
// `printable` lets through (ECMA-376, ST_Xstring). The library does neither.
std::string escaped_for_workbook(const std::string& text) {
  static const std::regex escape_start("_(?=x[0-9A-Fa-f]{4}(_|\xEF\xBF[\xBE\xBF]))");
  const std::string literal = contains(text, "_x") ? std::regex_replace(text, escape_start, "_x005F_") : text;
  return replace_all(replace_all(literal, "\xEF\xBF\xBE", "_xFFFE_"), "\xEF\xBF\xBF", "_xFFFF_");
}

void check_workbook(lxw_error error) {
  if (error != LXW_NO_ERROR)
    throw GraderFault(fmt::format("cannot write the workbook: {}", lxw_strerror(error)));
}

class Workbook {
 public:
  Workbook() {
    std::string scratch = folder_.path().string();
    lxw_workbook_options options{};
    options.constant_memory = LXW_TRUE;
    options.tmpdir = scratch.data();
    book_.reset(workbook_new_opt(file().c_str(), &options));
    if (!book_) check_workbook(LXW_ERROR_MEMORY_MALLOC_FAILED);
    heading_ = filled(0xDDE5EE);
    format_set_bold(heading_);
    format_set_bottom(heading_, LXW_BORDER_THIN);
    for (const auto& [word, colour] :
         {std::pair("pending", 0xDDEBF7), {"review", 0xFFE699}, {"missing", 0xF8CBAD}, {"excused", 0xE7E6E6}})
      highlights_[word] = filled(colour);
  }

  // Excel allows 31 characters, and none of a few signs.
  lxw_worksheet* add_sheet(const std::string& wanted) {
    constexpr std::size_t longest_stem = 27;
    std::string stem = escaped_for_workbook(printable_line(wanted));
    std::ranges::replace_if(
        stem,
        [](char sign) {
          return contains("[]:*?/\\'", {&sign, 1});
        },
        '_');
    std::string name = first_characters(stem, longest_stem);
    for (unsigned copy = 2; !names_.insert(lower_case(name)).second; ++copy)
      name = fmt::format("{} {}", first_characters(stem, longest_stem), copy);
    lxw_worksheet* sheet = workbook_add_worksheet(book_.get(), name.c_str());
    if (sheet == nullptr) throw GraderFault("cannot add the sheet " + name);
    return sheet;
  }

  void fill(lxw_worksheet* sheet, const Grid& grid) {
    constexpr std::size_t widest = 40;
    constexpr std::size_t room_for_filter = 4;
    for (std::size_t column = 0; column < grid.headings.size(); ++column) {
      std::size_t width = std::get<std::string>(grid.headings[column]).size() + room_for_filter;
      for (const GridRow& row : grid.rows) {
        if (const auto* text = std::get_if<std::string>(&row[column]))
          width = std::max(width, std::min(display_width(*text) + 1, widest));
      }
      worksheet_set_column(sheet, column, column, static_cast<double>(width), nullptr);
    }
    worksheet_freeze_panes(sheet, 1, 1);
    worksheet_autofilter(sheet, 0, 0, grid.rows.size(), grid.headings.size() - 1);
    write_row(sheet, 0, grid.headings);
    for (std::size_t row = 0; row < grid.rows.size(); ++row) write_row(sheet, row + 1, grid.rows[row]);
  }

  std::string finish() {
    check_workbook(workbook_close(book_.release()));
    return read_file(file());
  }

 private:
  fs::path file() const { return folder_.path() / "grades.xlsx"; }

  lxw_format* filled(lxw_color_t colour) {
    lxw_format* format = workbook_add_format(book_.get());
    format_set_bg_color(format, colour);
    return format;
  }

  void write_row(lxw_worksheet* sheet, lxw_row_t row, const GridRow& cells) {
    constexpr std::size_t longest_text = 32'000;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto* text = std::get_if<std::string>(&cells[column]);
      if (text == nullptr)
        check_workbook(worksheet_write_number(sheet, row, column, std::get<double>(cells[column]), nullptr));
      if (text == nullptr || text->empty()) continue;
      lxw_format* format = row == 0                      ? heading_
                           : highlights_.contains(*text) ? highlights_.at(*text)
                                                         : nullptr;
      // The library takes "<r>...</r>" for its own markup.
      const std::string safe = (text->starts_with("<r>") ? " " : "") +
                               first_characters(escaped_for_workbook(printable(*text)), longest_text);
      check_workbook(worksheet_write_string(sheet, row, column, safe.c_str(), format));
    }
  }

  TempFolder folder_;
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book_{nullptr, lxw_workbook_free};
  lxw_format* heading_ = nullptr;
  std::map<std::string, lxw_format*> highlights_;
  std::set<std::string> names_ = {"history"};  // which Excel keeps for itself
};

}  // namespace

void export_xlsx(const Selection& selection, const Sink& sink) {
  Workbook book;
  lxw_worksheet* summary = book.add_sheet("Summary");
  const bool has_budget = selection.course.course_policy().late_days > 0;
  const Totals totals = selection.visit([&](const TaskMarks& task) {
    book.fill(book.add_sheet(task.task.name), grid_of(task, true, has_budget));
  });
  book.fill(summary, grid_of(totals, selection.rows_of(totals)));
  sink(book.finish());
}

}  // namespace warpgrade
