// Arithmetic and comparisons over named numbers, as a task spec writes them: "bytes <= 2 * m * n".
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpgrade {

using Variables = std::map<std::string, double>;

bool is_identifier(std::string_view text);

class Formula {
 public:
  Formula() = default;
  // Throws InputError for bad syntax or a name that is not among `known`.
  Formula(std::string text, const std::vector<std::string>& known);

  // A comparison gives 1 or 0. `variables` must hold every name used.
  double evaluate(const Variables& variables) const;
  // Passes to `take` each whole number in [first, end), and the value with `index_name` standing for it.
  void tabulate(const Variables& variables, const std::string& index_name, std::size_t first, std::size_t end,
                const std::function<void(std::size_t, double)>& take) const;

  const std::string& text() const { return text_; }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::string text_ = "0";
  std::vector<std::string> names_;
};

}  // namespace warpgrade
