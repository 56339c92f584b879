#include "system/text/sheet.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// libcsv tells no positions, so it is fed a byte at a time.
class RowReader {
 public:
  RowReader(std::string_view text, char separator) : text_(text) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  std::vector<SheetRow> read(std::size_t most_rows) {
    for (; position_ < text_.size() && rows_.size() < most_rows; ++position_) {
      if (text_[position_] == '\n' ||
          (text_[position_] == '\r' && !text_.substr(position_).starts_with("\r\n")))
        ++line_;
      csv_parse(&parser_, &text_[position_], 1, on_field, on_row, this);
    }
    // A stray quotation mark inside a field is let pass, but not one that swallows the rest of the file.
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    if (csv_fini(&parser_, on_field, on_row, this) != 0) unclosed_line_ = row_.line;
    return std::move(rows_);
  }

  // Of a row with a quote that is never closed, or 0.
  int unclosed_line() const { return unclosed_line_; }

 private:
  static void on_field(void* data, std::size_t size, void* reader) {
    RowReader& self = *static_cast<RowReader*>(reader);
    const std::string text = size == 0 ? "" : std::string(static_cast<const char*>(data), size);
    self.row_.cells.push_back(
        {std::string(trim(replace_all(text, "\u00a0", " "))), self.start_, self.position_});
    self.start_ = self.position_ + 1;
  }

  static void on_row(int /*terminator*/, void* reader) {
    RowReader& self = *static_cast<RowReader*>(reader);
    SheetRow row = std::exchange(self.row_, {.line = self.line_});
    if (!std::ranges::all_of(row.cells, &std::string::empty, &SheetCell::text))
      self.rows_.push_back(std::move(row));
    self.start_ = self.position_ + 1;
  }

  std::string_view text_;
  csv_parser parser_{};
  std::size_t position_ = 0;
  std::size_t start_ = 0;
  int line_ = 1;
  int unclosed_line_ = 0;
  SheetRow row_{.line = 1};
  std::vector<SheetRow> rows_;
};

std::vector<std::string> texts_of(const SheetRow& row) {
  std::vector<std::string> texts;
  texts.reserve(row.cells.size());
  for (const SheetCell& cell : row.cells) texts.push_back(cell.text);
  return texts;
}

std::string in_quotes(const std::string& text) {
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

SavedText read_sheet_text(const fs::path& file) {
  constexpr std::size_t most_bytes = 64 << 20;
  if (std::error_code error; fs::file_size(file, error) > most_bytes && !error)
    throw InputError(fmt::format("{} is larger than {} MB", file.string(), most_bytes >> 20));
  const std::string bytes = read_file(file);
  SavedText saved = decode_saved_text(bytes);
  if (bytes.starts_with("PK\x03\x04") || saved.text.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{} is not a text file; in your spreadsheet program, save it as CSV", file.string()));
  }
  // Filling the sheet writes all of it back, so no byte may be lost in decoding.
  if (encode_saved_text(saved) != bytes)
    throw InputError(fmt::format("{} mixes {} with other bytes; save it again as CSV UTF-8", file.string(),
                                 saved.encoding));
  return saved;
}

// A rule, a comment, a Markdown fence, or the header once more, as where two exports were joined.
bool is_decoration(const Sheet& sheet, const SheetRow& row) {
  const std::string& first = row.text(0);
  const bool is_rule = std::ranges::all_of(row.cells, [](const SheetCell& cell) {
    return cell.text.find_first_not_of("-=_:*") == std::string::npos;
  });
  const bool is_header =
      std::ranges::equal(row.cells, sheet.header.cells, [](const SheetCell& own, const SheetCell& heading) {
        return folded(own.text) == folded(heading.text);
      });
  return is_rule || is_header || first.starts_with("```") || first.starts_with("# ");
}

// "Quill, Ada" without quotation marks moves the rest of its row under the wrong headings. If the last cell
// was empty, only the blank after the comma shows it.
void refuse_shifted_cells(const Sheet& sheet, const SheetRow& row) {
  const std::size_t width = sheet.header.cells.size();
  const auto follows_blank = [&](const SheetCell& cell) {
    return !cell.text.empty() && sheet.saved.text[cell.start] == ' ';
  };
  if (row.cells.size() <= width) return;
  const auto extra = std::ranges::find_if_not(row.cells.begin() + static_cast<std::ptrdiff_t>(width),
                                              row.cells.end(), &std::string::empty, &SheetCell::text);
  const bool has_split_text = std::ranges::count_if(row.cells, follows_blank) == 1 &&
                              !follows_blank(row.cells.front()) &&
                              std::ranges::none_of(sheet.header.cells, follows_blank);
  if (extra == row.cells.end() && !has_split_text) return;
  throw InputError(fmt::format(
      "{}: the row has {} cells for {}, so '{}' stands under no heading or the wrong one; put text that "
      "holds a '{}' in "
      "quotation marks, or add a heading",
      sheet.place_of(row), row.cells.size(), count_of(width, "heading"),
      printable_line(
          (has_split_text ? std::ranges::find_if(row.cells, follows_blank) : extra)->text.substr(0, 60)),
      sheet.separator));
}

}  // namespace

const std::string& SheetRow::text(std::size_t column) const {
  static const std::string nothing;
  return column < cells.size() ? cells[column].text : nothing;
}

std::string Sheet::place_of(const SheetRow& row) const {
  return fmt::format("{}:{}", file.string(), row.line);
}

std::vector<std::string> Sheet::headings() const {
  return texts_of(header);
}

std::vector<std::string> csv_fields(std::string_view line, char separator) {
  RowReader reader(line, separator);
  const std::vector<SheetRow> rows = reader.read(1);
  if (reader.unclosed_line() > 0) throw InputError("a quotation mark is never closed");
  return rows.empty() ? std::vector<std::string>() : texts_of(rows.front());
}

Sheet read_sheet(const fs::path& file, const std::function<bool(const std::string&)>& is_known) {
  constexpr std::size_t most_title_rows = 30;
  Sheet sheet{file, read_sheet_text(file)};
  std::size_t header_index = 0;
  std::pair<std::ptrdiff_t, std::size_t> best{-1, 0};
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<SheetRow> rows = RowReader(sheet.saved.text, separator).read(most_title_rows);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const std::pair fit(
          std::ranges::count_if(rows[index].cells, is_known, &SheetCell::text),
          rows[index].cells.size() - std::ranges::count(rows[index].cells, "", &SheetCell::text));
      if (fit <= best) continue;
      best = fit;
      header_index = index;
      sheet.separator = separator;
    }
  }
  RowReader reader(sheet.saved.text, sheet.separator);
  sheet.rows = reader.read(sheet.saved.text.size() + 1);
  if (reader.unclosed_line() > 0)
    throw InputError(
        fmt::format("{}:{}: a quotation mark is never closed", file.string(), reader.unclosed_line()));
  if (sheet.rows.empty()) throw InputError(fmt::format("{} is empty", file.string()));
  const auto header = sheet.rows.begin() + static_cast<std::ptrdiff_t>(header_index);
  sheet.preamble.assign(sheet.rows.begin(), header);
  sheet.header = *header;
  sheet.rows.erase(sheet.rows.begin(), header + 1);
  std::erase_if(sheet.rows, [&](const SheetRow& row) { return is_decoration(sheet, row); });
  for (const SheetRow& row : sheet.rows) refuse_shifted_cells(sheet, row);
  return sheet;
}

std::string edited_sheet(const Sheet& sheet, const SheetEdits& edits) {
  const std::string& before = sheet.saved.text;
  SavedText after{"", sheet.saved.encoding, sheet.saved.has_mark};
  const std::string special = {sheet.separator, '"', '\r', '\n'};
  std::size_t copied = 0;
  for (const auto& [row, texts] : edits) {
    const std::vector<SheetCell>& cells = sheet.rows.at(row).cells;
    if (texts.empty()) {
      after.text.append(before, copied, cells.front().start - copied);
      const std::size_t end = cells.back().end;
      copied = std::min(end + (before.compare(end, 2, "\r\n") == 0 ? 2 : 1), before.size());
    }
    std::size_t width = cells.size();
    for (const auto& [column, text] : texts) {
      // A row may end before the column.
      const SheetCell cell =
          column < cells.size() ? cells[column] : SheetCell{"", cells.back().end, cells.back().end};
      after.text.append(before, copied, cell.start - copied);
      for (; width <= column; ++width) after.text += sheet.separator;
      const bool was_quoted = cell.end > cell.start && before[cell.start] == '"';
      after.text += was_quoted || text.find_first_of(special) != std::string::npos ? in_quotes(text) : text;
      copied = cell.end;
    }
  }
  after.text.append(before, copied);
  return encode_saved_text(after);
}

std::string inert_text(std::string text) {
  if (!trim(text).empty() && contains("=+-@", trim(text).substr(0, 1))) return fmt::format("'{}", text);
  return text;
}

std::string csv_row(const std::vector<std::string>& fields) {
  std::string row;
  for (const std::string& field : fields) {
    const std::string text = inert_text(field);
    row += (text.find_first_of(",;\"\r\n\t") == std::string::npos ? text : in_quotes(text)) + ",";
  }
  row.back() = '\n';
  return row;
}

}  // namespace warpgrade
