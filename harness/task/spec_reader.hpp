// Strict reading of YAML. A mistake is noted with its line and reading goes on, so that one run reports them
// all.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace YAML {
class Node;
}

namespace warpgrade {

// A value in a spec, which may be absent. Reading an absent or unsuitable value gives a neutral result.
class SpecValue {
 public:
  // Throws InputError if the file cannot be read or is not YAML.
  static SpecValue load(const fs::path& file, std::string what = "the task spec");
  // The same for a file's content.
  static SpecValue parse(const std::string& content, const fs::path& file, std::string what);

  explicit operator bool() const { return node_ != nullptr; }
  bool is_list() const;
  bool is_mapping() const;
  bool is_text() const;
  const std::string& key() const { return key_; }

  // Notes every key that is not among `allowed`.
  void expect_keys(const std::vector<std::string>& allowed) const;
  SpecValue operator[](const std::string& key) const;
  // Notes it if the key is absent.
  SpecValue required(const std::string& key) const;
  // The values of a mapping, in the file's order.
  std::vector<SpecValue> entries() const;
  // The values of a list; a single value is a list of one.
  std::vector<SpecValue> items() const;

  std::string text(const std::string& if_absent = "") const;
  bool flag(bool if_absent = false) const;
  // May be a formula without names, such as 2^26.
  double number(double if_absent, double least, double most) const;
  double whole_number(double if_absent, double least, double most) const;
  // The position of the text among `choices`; 0 if absent.
  std::size_t choice(const std::vector<std::string>& choices) const;
  // The path that the text names, relative to the spec's folder.
  fs::path path() const;
  fs::path folder() const;

  // If the value is there, runs `action` on its text and notes any InputError that it throws.
  void convert(const std::function<void(const std::string&)>& action) const;
  void complain(const std::string& problem) const;
  // Throws one InputError with all that was noted in the file, if anything was.
  void throw_problems() const;

 private:
  struct Document;

  SpecValue child(const YAML::Node& node, std::string key, int line) const;

  std::shared_ptr<Document> document_;
  std::shared_ptr<const YAML::Node> node_;
  std::string key_;
  int line_ = 1;
};

}  // namespace warpgrade
