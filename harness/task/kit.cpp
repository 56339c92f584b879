#include "task/kit.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "evidence/json.hpp"
#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr int kit_format = 1;

std::string answer_name(std::size_t position) {
  return fmt::format("{}/{}.bin", expected_folder, position);
}

std::string answer_digest(std::string_view answer) {
  return Digest("kit answer 1").add("answer", answer).hex();
}

InputError damaged_kit(const fs::path& file) {
  return InputError{fmt::format("{} is missing or damaged; download the kit again", file.string())};
}

// Passes the record to `use`, and gives what that returns.
template <typename Use>
auto with_record(const fs::path& folder, Use use) {
  try {
    const Json record = Json::parse(read_file(folder / kit_record_name));
    if (record.at("format") != kit_format) {
      throw InputError(fmt::format("the kit in {} needs warpgrade {}, and this is " WARPGRADE_VERSION,
                                   folder.string(), printable_line(record.at("grader").get<std::string>())));
    }
    return use(record);
  } catch (const Json::exception&) {
    throw damaged_kit(folder / kit_record_name);
  }
}

}  // namespace

std::string text_digest(std::string_view text) {
  return Digest("kit text 1").add("text", trim(replace_all(decode_text_file(text), "\r", ""))).hex();
}

bool Kit::is_unchanged(const std::string& name, std::string_view content) const {
  const auto found = files.find(name);
  return found != files.end() && found->second == text_digest(content);
}

bool is_kit(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / kit_record_name, error);
}

std::optional<fs::path> find_kit(const fs::path& start) {
  std::error_code error;
  for (fs::path folder = fs::weakly_canonical(fs::absolute(start), error); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_kit(folder)) return folder;
  }
  return std::nullopt;
}

Sources encode_kit(const Kit& kit) {
  Sources files;
  Json cases = Json::array();
  for (const auto& [name, result] : kit.expected) {
    Json entry = {{"name", name}, {"counters", result.counters}};
    if (result.answer) {
      files[answer_name(cases.size())] = *result.answer;
      entry["answer"] = answer_digest(*result.answer);
    }
    cases.push_back(std::move(entry));
  }
  Json record = {{"format", kit_format},   {"task", kit.task},   {"grader", kit.grader},
                 {"toolkit", kit.toolkit}, {"files", kit.files}, {"cases", cases}};
  if (!kit.secret_seed.empty()) record["secret_seed"] = kit.secret_seed;
  if (!kit.reference_estimates.empty()) record["reference_estimates"] = kit.reference_estimates;
  files[kit_record_name] = json_text(record, 2) + "\n";
  return files;
}

Kit read_kit(const fs::path& folder) {
  return with_record(folder, [&](const Json& record) {
    Kit kit{record.at("task"), record.at("grader"), record.at("toolkit")};
    record.at("files").get_to(kit.files);
    kit.secret_seed = record.value("secret_seed", "");
    if (record.contains("reference_estimates"))
      record.at("reference_estimates").get_to(kit.reference_estimates);
    std::size_t position = 0;
    for (const Json& entry : record.at("cases")) {
      const fs::path file = folder / answer_name(position++);
      ExpectedResult& result = kit.expected[entry.at("name")];
      entry.at("counters").get_to(result.counters);
      if (!entry.contains("answer")) continue;
      result.answer = read_file_if_present(file);
      if (!result.answer || entry.at("answer") != answer_digest(*result.answer)) throw damaged_kit(file);
    }
    return kit;
  });
}

std::string kit_task_name(const fs::path& folder) {
  return with_record(folder, [](const Json& record) { return record.at("task").get<std::string>(); });
}

}  // namespace warpgrade
