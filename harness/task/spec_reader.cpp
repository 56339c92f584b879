#include "task/spec_reader.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/formula.hpp"

namespace warpgrade {

struct SpecValue::Document {
  fs::path file;
  std::string what;
  std::set<std::pair<int, std::string>> problems;
};

namespace {

// Returns the line of the first tab used as indentation, which YAML forbids, or 0.
int line_indented_by_tab(const std::string& text) {
  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    if (!trim(line).empty() && line.starts_with('\t')) return number;
  }
  return 0;
}

// A message gives its reason before or after what it quotes, so both ends stay.
std::string without_middle(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  const auto start_of_letter = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80) --at;
    return at;
  };
  return fmt::format("{}...{}", text.substr(0, start_of_letter(longest / 2)),
                     text.substr(start_of_letter(text.size() - longest / 2)));
}

constexpr std::size_t longest_quoted_value = 200;

}  // namespace

SpecValue SpecValue::load(const fs::path& file, std::string what) {
  return parse(read_file(file), file, std::move(what));
}

SpecValue SpecValue::parse(const std::string& content, const fs::path& file, std::string what) {
  const std::string text = decode_text(content);
  SpecValue root;
  root.document_ = std::make_shared<Document>(Document{file, std::move(what), {}});
  root.key_ = "the spec";
  if (const int line = line_indented_by_tab(text)) {
    throw InputError(fmt::format("{}:{}: YAML is indented with spaces, not tabs", file.string(), line));
  }
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() != 1) {
      throw InputError(
          fmt::format("{}:1: {}", file.string(),
                      documents.empty() ? "the file is empty" : "the file holds more than one document"));
    }
    root.node_ = std::make_shared<YAML::Node>(documents.front());
  } catch (const YAML::Exception& error) {
    const bool has_odd_space = contains(text, ":\u00a0");
    throw InputError(fmt::format("{}:{}: not valid YAML: {}{}\n  {}", file.string(), error.mark.line + 1,
                                 without_middle(error.msg, longest_quoted_value),
                                 has_odd_space ? "; a colon is followed by a no-break space" : "",
                                 without_middle(line_of(text, error.mark.line + 1), longest_quoted_value)));
  }
  return root;
}

SpecValue SpecValue::child(const YAML::Node& node, std::string key, int line) const {
  SpecValue value = *this;
  value.node_ = std::make_shared<YAML::Node>(node);
  value.key_ = std::move(key);
  value.line_ = line;
  return value;
}

bool SpecValue::is_list() const {
  return node_ && node_->IsSequence();
}

bool SpecValue::is_text() const {
  return node_ && node_->IsScalar();
}

bool SpecValue::is_mapping() const {
  return node_ && (node_->IsMap() || node_->IsNull());
}

std::vector<SpecValue> SpecValue::entries() const {
  if (!node_) return {};
  if (!is_mapping()) {
    complain(fmt::format("'{}' must hold keys and values", key_));
    return {};
  }
  std::vector<SpecValue> values;
  for (const auto& entry : *node_) {
    SpecValue value = child(entry.second, entry.first.Scalar(), entry.first.Mark().line + 1);
    if (std::ranges::count(values, value.key_, &SpecValue::key_) > 0) {
      value.complain(fmt::format("'{}' is given twice", value.key_));
    } else {
      values.push_back(std::move(value));
    }
  }
  return values;
}

std::vector<SpecValue> SpecValue::items() const {
  if (!node_) return {};
  if (!node_->IsSequence()) return {*this};
  std::vector<SpecValue> values;
  for (const YAML::Node& item : *node_) values.push_back(child(item, key_, item.Mark().line + 1));
  return values;
}

void SpecValue::expect_keys(const std::vector<std::string>& allowed) const {
  for (const SpecValue& entry : entries()) {
    if (std::ranges::count(allowed, entry.key_) > 0) continue;
    const bool cut_at_comma = entry.node_->IsNull() && node_->Style() == YAML::EmitterStyle::Flow;
    entry.complain(fmt::format("unknown key '{}' in {}{}", entry.key_, key_,
                               cut_at_comma ? "; inside {...}, put quotes around a value that holds a comma"
                                            : suggest(entry.key_, allowed)));
  }
}

SpecValue SpecValue::operator[](const std::string& key) const {
  for (const SpecValue& entry : entries()) {
    if (entry.key_ == key) return entry;
  }
  SpecValue absent = *this;
  absent.node_ = nullptr;
  absent.key_ = key;
  return absent;
}

SpecValue SpecValue::required(const std::string& key) const {
  SpecValue value = (*this)[key];
  if (!value && is_mapping()) complain(fmt::format("{} lacks '{}'", key_, key));
  return value;
}

void SpecValue::convert(const std::function<void(const std::string&)>& action) const {
  if (!node_) return;
  if (!node_->IsScalar()) {
    complain(fmt::format("'{}' {}", key_, node_->IsNull() ? "has no value" : "must be a single value"));
    return;
  }
  try {
    action(node_->Scalar());
  } catch (const InputError& error) {
    complain(fmt::format("{}: {}", key_, error.what()));
  } catch (const fs::filesystem_error& error) {
    complain(fmt::format("{}: cannot use '{}': {}", key_, node_->Scalar(), error.code().message()));
  }
}

std::string SpecValue::text(const std::string& if_absent) const {
  std::string result = if_absent;
  convert([&](const std::string& text) { result = text; });
  return result;
}

bool SpecValue::flag(bool if_absent) const {
  bool result = if_absent;
  convert([&](const std::string& text) {
    if (!YAML::convert<bool>::decode(*node_, result))
      throw InputError(fmt::format("'{}' is not true or false", text));
  });
  return result;
}

double SpecValue::number(double if_absent, double least, double most) const {
  double result = if_absent;
  convert([&](const std::string& text) {
    const double value = Formula(text, {}).evaluate({});
    if (!(value >= least && value <= most)) {
      throw InputError(fmt::format("{} is not between {} and {}", text, least, most));
    }
    result = value;
  });
  return result;
}

double SpecValue::whole_number(double if_absent, double least, double most) const {
  const double value = number(if_absent, least, most);
  if (value != std::floor(value)) complain(fmt::format("{}: {} is not a whole number", key_, value));
  return std::floor(value);
}

std::size_t SpecValue::choice(const std::vector<std::string>& choices) const {
  std::size_t position = 0;
  convert([&](const std::string& text) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
      throw InputError(fmt::format("unknown value '{}'{}", text, suggest(text, choices)));
    position = found - choices.begin();
  });
  return position;
}

fs::path SpecValue::path() const {
  return (folder() / text()).lexically_normal();
}

fs::path SpecValue::folder() const {
  return document_->file.parent_path();
}

void SpecValue::complain(const std::string& problem) const {
  constexpr std::size_t longest_problem = 1500;
  std::string text = problem;
  for (const std::string& quoted : {is_text() ? node_->Scalar() : "", key_}) {
    if (quoted.size() > longest_quoted_value)
      text = replace_all(std::move(text), quoted, without_middle(quoted, longest_quoted_value));
  }
  document_->problems.emplace(line_, printable_line(without_middle(text, longest_problem)));
}

void SpecValue::throw_problems() const {
  if (document_->problems.empty()) return;
  std::string message =
      fmt::format("{} in {}", count_of(document_->problems.size(), "problem"), document_->what);
  for (const auto& [line, problem] : document_->problems) {
    message += fmt::format("\n{}:{}: {}", document_->file.string(), line, problem);
  }
  throw InputError(message);
}

}  // namespace warpgrade
