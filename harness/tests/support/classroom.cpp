#include "tests/support/classroom.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "system/archive_writer.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade::testing {

std::string zip_of(const Sources& files) {
  return make_archive(ArchiveFormat::zip, "", files);
}

Sources files_in_zip(const std::string& zip) {
  Sources files;
  archive* reader = archive_read_new();
  archive_read_support_format_zip(reader);
  REQUIRE(archive_read_open_memory(reader, zip.data(), zip.size()) == ARCHIVE_OK);
  for (archive_entry* entry = nullptr; archive_read_next_header(reader, &entry) == ARCHIVE_OK;) {
    std::string& content = files[archive_entry_pathname(entry)];
    content.resize(archive_entry_size(entry));
    archive_read_data(reader, content.data(), content.size());
  }
  archive_read_free(reader);
  return files;
}

std::string in_utf16(const std::string& text) {
  return encode_saved_text({text, "UTF-16LE", true});
}

ClassSheet sheet_of(const std::string& content, const Words& columns) {
  const TempFolder folder;
  write_file(folder.path() / "sheet.csv", content);
  return read_class_sheet(folder.path() / "sheet.csv", parse_column_names(columns));
}

const std::string Classroom::untimed_spec = read_file(repository("harness/tests/support/untimed.yaml"));
const std::string Classroom::right = read_file(repository("harness/tests/support/scale.cu"));
const std::string Classroom::careless = replace_all(right, "if (i < n) ", "");
const std::string Classroom::broken = replace_all(right, "* factor", "+ 1e6f");

std::string Classroom::output(const Words& arguments, int status) const {
  const ProcessResult result = run(arguments);
  REQUIRE_MESSAGE(result.code == status, (result.standard_output + result.standard_error));
  return result.standard_output;
}

std::string Classroom::refusal(const Words& arguments) const {
  const ProcessResult result = run(arguments);
  CHECK_MESSAGE(result.code == 2, result.standard_error);
  return result.standard_error;
}

std::string Classroom::marks(const Words& options) const {
  Words arguments = {"export", "--json"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Words lines;
  const Json exported = Json::parse(output(arguments));
  for (const Json& mark : exported["grades"])
    lines.push_back(fmt::format("{} {} {}", mark["student"].get<std::string>(), mark["score"].dump(),
                                mark["status"].get<std::string>()));
  return fmt::format("{}", fmt::join(lines, "; "));
}

}  // namespace warpgrade::testing
