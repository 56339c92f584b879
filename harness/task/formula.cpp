#include "task/formula.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Never negative for a positive divisor, so that it can wrap an index.
double modulo(double dividend, double divisor) {
  const double rest = std::fmod(dividend, divisor);
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest + 0.0;
}

// Sets up muParser, which shares a locale object between its instances and so takes one thread at a time.
class Evaluator {
 public:
  explicit Evaluator(const std::string& text) {
    parser_.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    // Its optimiser reorders arithmetic, so that a whole number may come out with a fraction.
    parser_.EnableOptimizer(false);
    parser_.ClearFun();
    parser_.ClearConst();
    using Unary = double (*)(double);
    using Binary = double (*)(double, double);
    parser_.DefineFun("ceil", Unary{std::ceil});
    parser_.DefineFun("floor", Unary{std::floor});
    parser_.DefineFun("sqrt", Unary{std::sqrt});
    parser_.DefineFun("log2", Unary{std::log2});
    parser_.DefineFun("abs", Unary{std::fabs});
    parser_.DefineFun("min", Binary{std::fmin});
    parser_.DefineFun("max", Binary{std::fmax});
    parser_.DefineFun("mod", Binary{modulo});
    parser_.SetExpr(text);
  }

  mu::Parser* operator->() { return &parser_; }

 private:
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
  mu::Parser parser_;
};

// An error quotes no more of a formula than a person can read.
std::string excerpt(const std::string& text) {
  constexpr std::size_t longest = 200;
  return text.size() <= longest ? text : fmt::format("{:.{}}...", text, longest / 2);
}

// muParser would take these as an assignment and as a list of results, and quietly give a number.
void reject_misreadings(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
    if (text[at] == '%') throw InputError("a remainder is written mod(a, b)");
    if (text[at] == ',' && depth == 0) throw InputError("a stray comma; decimals are written with a point");
    if (contains("<>!=", text.substr(at, 1)) && text.substr(at + 1).starts_with('=')) {
      ++at;
    } else if (text[at] == '=') {
      throw InputError("'=' does not compare; use '==', '<=' or '>='");
    }
  }
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, is_name_letter);
}

Formula::Formula(std::string text, const std::vector<std::string>& known) : text_(std::move(text)) {
  try {
    reject_misreadings(text_);
    Evaluator evaluator(text_);
    for (const auto& used : evaluator->GetUsedVar()) names_.push_back(used.first);
  } catch (const mu::Parser::exception_type& error) {
    throw InputError(fmt::format("bad formula '{}': {}", excerpt(text_), excerpt(error.GetMsg())));
  } catch (const InputError& error) {
    throw InputError(fmt::format("bad formula '{}': {}", excerpt(text_), error.what()));
  }
  std::vector<std::string> unknown;
  for (const std::string& name : names_) {
    if (std::ranges::count(known, name) == 0)
      unknown.push_back(fmt::format("'{}'{}", excerpt(name), suggest(name, known)));
  }
  if (!unknown.empty()) {
    throw InputError(fmt::format("the formula '{}' uses the unknown name {}", excerpt(text_),
                                 fmt::join(unknown, " and ")));
  }
}

double Formula::evaluate(const Variables& variables) const {
  double result = 0;
  tabulate(variables, "", 0, 1, [&](std::size_t /*index*/, double value) { result = value; });
  return result;
}

void Formula::tabulate(const Variables& variables, const std::string& index_name, std::size_t first,
                       std::size_t end, const std::function<void(std::size_t, double)>& take) const {
  try {
    Evaluator evaluator(text_);
    double position = 0;
    for (const std::string& name : names_) {
      const auto value = variables.find(name);
      if (name == index_name) {
        evaluator->DefineVar(name, &position);
      } else if (value != variables.end()) {
        evaluator->DefineConst(name, value->second);
      } else {
        throw InputError(fmt::format("'{}' has no value in '{}'", name, excerpt(text_)));
      }
    }
    for (std::size_t index = first; index < end; ++index) {
      position = static_cast<double>(index);
      take(index, evaluator->Eval());
    }
  } catch (const mu::Parser::exception_type& error) {
    throw InputError(fmt::format("bad formula '{}': {}", excerpt(text_), excerpt(error.GetMsg())));
  }
}

}  // namespace warpgrade
