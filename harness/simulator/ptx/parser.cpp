#include <algorithm>
#include <bit>
#include <tuple>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/syntax.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::ptx {
namespace {

constexpr unsigned deepest_nesting = 64;
constexpr std::uint64_t largest_variable = 1ULL << 40;

struct Linkage {
  bool external = false;
  bool visible = false;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module run() {
    while (!lexer_.peek().empty()) read_top_level();
    return std::move(module_);
  }

 private:
  void read_top_level() {
    const std::string_view token = lexer_.peek();
    if (token == ".version" || token == ".target" || token == ".address_size") return lexer_.skip_line();
    if (token == ".section") return lexer_.skip_braces();
    if (token == ".pragma" || token == ".alias") return lexer_.skip_past(";");
    if (token == ".file") return read_file_name();
    Linkage linkage;
    linkage.external = lexer_.accept(".extern");
    linkage.visible = lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common");
    if (lexer_.peek() == ".entry" || lexer_.peek() == ".func") return read_function(linkage);
    read_declaration(linkage, module_.variables);
  }

  void read_file_name() {
    lexer_.take();
    const auto number = static_cast<unsigned>(lexer_.take_count());
    module_.files[number] = lexer_.take_string();
    while (lexer_.accept(",")) lexer_.take();
  }

  // The part of a declaration before the name. `bytes` is that of one element.
  Variable read_qualifiers() {
    Variable variable;
    unsigned lanes = 1;
    if (!lexer_.peek().starts_with('.')) lexer_.fail("a declaration");
    for (bool first = true; lexer_.peek().starts_with('.'); first = false) {
      const std::string_view word = lexer_.peek().substr(1);
      const auto space = space_named(word);
      const auto type = type_named(word);
      if (first ? !space
                : !(space || type || word == "align" || word == "attribute" || word == "ptr" ||
                    word == "v2" || word == "v4")) {
        lexer_.fail("a state space or a type");
      }
      lexer_.take();
      if (first) variable.space = *space;
      if (type) variable.type = *type;
      if (word == "v2" || word == "v4") lanes = word[1] - '0';
      if (word == "ptr") return skip_pointee(variable);
      if (word == "align") variable.alignment = read_alignment();
      if (word == "attribute") variable.managed = read_attribute();
    }
    variable.bytes = std::uint64_t{bytes_of(variable.type)} * lanes;
    variable.alignment = std::max(variable.alignment, static_cast<unsigned>(variable.bytes));
    return variable;
  }

  // What follows .ptr describes the memory pointed to, not the parameter.
  Variable skip_pointee(Variable variable) {
    while (lexer_.peek().starts_with('.')) {
      if (lexer_.take() == ".align") lexer_.take_count();
    }
    variable.bytes = variable.alignment = bytes_of(variable.type);
    return variable;
  }

  unsigned read_alignment() {
    const std::uint64_t alignment = lexer_.take_count();
    if (!std::has_single_bit(alignment) || alignment > 1U << 16) lexer_.fail("a valid alignment before this");
    return static_cast<unsigned>(alignment);
  }

  bool read_attribute() {
    lexer_.expect("(");
    const bool managed = lexer_.peek() == ".managed";
    lexer_.skip_past(")");
    return managed;
  }

  Variable read_declarator(Variable variable) {
    variable.name = lexer_.take();
    if (lexer_.accept("<")) {
      variable.register_count = static_cast<unsigned>(lexer_.take_count());
      lexer_.expect(">");
    }
    while (lexer_.accept("[")) {
      const std::uint64_t count = lexer_.peek() == "]" ? 0 : lexer_.take_count();
      if (count > 0 && variable.bytes > largest_variable / count) lexer_.fail("a smaller array");
      variable.bytes *= count;
      lexer_.expect("]");
    }
    if (lexer_.accept("=")) {
      read_initial(variable.initial, 0);
      if (variable.bytes == 0) variable.bytes = variable.initial.size() * bytes_of(variable.type);
    }
    return variable;
  }

  // An address inside an array of bytes is written mask(address), once for each of its bytes. The mask
  // becomes a part.
  void read_initial(std::vector<Operand>& values, unsigned depth) {
    if (depth > deepest_nesting) lexer_.fail("less nesting");
    if (lexer_.accept("{")) {
      do {
        read_initial(values, depth + 1);
      } while (lexer_.accept(","));
      return lexer_.expect("}");
    }
    if (!lexer_.at_number()) return values.push_back(read_address_constant());
    values.push_back(lexer_.take_number());
    if (!lexer_.accept("(")) return;
    Operand address = read_address_constant();
    address.parts = {values.back()};
    values.back() = std::move(address);
    lexer_.expect(")");
  }

  Operand read_address_constant() {
    const bool generic = lexer_.accept("generic");
    if (generic) lexer_.expect("(");
    Operand address{.form = Operand::Form::name, .name = std::string(lexer_.take())};
    if (generic) lexer_.expect(")");
    if (lexer_.accept("+") || lexer_.peek() == "-") address.value = lexer_.take_number().value;
    return address;
  }

  void read_declaration(Linkage linkage, std::vector<Variable>& variables) {
    Variable common = read_qualifiers();
    common.external = linkage.external;
    common.visible = linkage.visible;
    do {
      variables.push_back(read_declarator(common));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Variable> read_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(")) return parameters;
    while (!lexer_.accept(")")) {
      parameters.push_back(read_declarator(read_qualifiers()));
      lexer_.accept(",");
    }
    return parameters;
  }

  void read_function(Linkage linkage) {
    Function function{.kernel = lexer_.take() == ".entry", .visible = linkage.visible};
    function.results = read_parameters();
    function.name = lexer_.take();
    function.parameters = read_parameters();
    while (lexer_.peek() != "{") {
      const std::string_view token = lexer_.take();
      if (token == ";") return;
      if (token == ".pragma") lexer_.skip_past(";");
      if (token != ".maxntid" && token != ".reqntid") continue;
      function.max_threads = lexer_.take_count();
      while (lexer_.accept(",")) function.max_threads *= lexer_.take_count();
    }
    position_ = -1;
    read_scope(function, -1, 0);
    module_.functions.push_back(std::move(function));
  }

  void read_scope(Function& function, int parent, unsigned depth) {
    if (depth > deepest_nesting) lexer_.fail("less nesting");
    const auto scope = static_cast<unsigned>(function.scopes.size());
    function.scopes.push_back({.parent = parent});
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      if (lexer_.accept(";")) continue;
      if (lexer_.peek() == "{") {
        read_scope(function, static_cast<int>(scope), depth + 1);
      } else if (lexer_.accept(".loc")) {
        read_position();
      } else if (lexer_.accept(".pragma")) {
        lexer_.skip_past(";");
      } else if (lexer_.peek().starts_with('.')) {
        read_declaration({}, function.scopes[scope].variables);
      } else {
        read_statement(function, scope);
      }
    }
  }

  using Coordinates = std::tuple<unsigned, unsigned, unsigned>;

  Coordinates read_coordinates() {
    const auto next = [&] { return static_cast<unsigned>(lexer_.take_count()); };
    return Coordinates{next(), next(), next()};
  }

  int add_position(const Coordinates& at, int caller) {
    module_.positions.push_back({std::get<0>(at), std::get<1>(at), caller});
    return latest_at_[at] = static_cast<int>(module_.positions.size() - 1);
  }

  // inlined_at names an earlier .loc, which may itself have been inlined somewhere.
  void read_position() {
    const Coordinates at = read_coordinates();
    int caller = -1;
    while (lexer_.accept(",")) {
      if (lexer_.take() != "inlined_at") {
        read_address_constant();
        continue;
      }
      const Coordinates call = read_coordinates();
      const auto known = latest_at_.find(call);
      caller = known != latest_at_.end() ? known->second : add_position(call, -1);
    }
    // Line 0 marks code that belongs to no one line. The line before is the best guess.
    if (std::get<1>(at) != 0) position_ = add_position(at, caller);
  }

  void read_label(Function& function, unsigned scope, const std::string& name) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) return lexer_.skip_past(";");
    if (!lexer_.accept(".branchtargets")) {
      function.scopes[scope].labels[name] = function.body.size();
      return;
    }
    do {
      function.scopes[scope].branch_targets[name].emplace_back(lexer_.take());
    } while (lexer_.accept(","));
  }

  void read_statement(Function& function, unsigned scope) {
    Statement statement{.scope = scope, .position = position_, .line = lexer_.line()};
    if (lexer_.accept("@")) statement.guard = read_operand(0);
    const std::string word(lexer_.take());
    if (lexer_.accept(":")) return read_label(function, scope, word);
    statement.modifiers = split(word, '.');
    statement.opcode = statement.modifiers.front();
    statement.modifiers.erase(statement.modifiers.begin());
    while (lexer_.peek().starts_with('.')) statement.modifiers.emplace_back(lexer_.take().substr(1));
    statement.operands = read_operands(";", 0);
    function.body.push_back(std::move(statement));
  }

  std::vector<Operand> read_operands(std::string_view closer, unsigned depth) {
    if (depth > deepest_nesting) lexer_.fail("less nesting");
    std::vector<Operand> operands;
    if (lexer_.accept(closer)) return operands;
    do {
      operands.push_back(read_operand(depth));
      if (lexer_.accept("|"))
        operands.back() = {.form = Operand::Form::pair, .parts = {operands.back(), read_operand(depth)}};
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return operands;
  }

  Operand read_operand(unsigned depth) {
    if (lexer_.accept("[")) return {.form = Operand::Form::address, .parts = read_operands("]", depth + 1)};
    if (lexer_.accept("{")) return {.form = Operand::Form::vector, .parts = read_operands("}", depth + 1)};
    if (lexer_.accept("(")) return {.form = Operand::Form::list, .parts = read_operands(")", depth + 1)};
    // Only vmad puts a minus before a register.
    Lexer ahead = lexer_;
    const bool is_negative_name = ahead.accept("-") && !ahead.at_number();
    if (lexer_.at_number() && !is_negative_name) return lexer_.take_number();
    const bool negated = lexer_.accept(is_negative_name ? "-" : "!");
    Operand operand = read_address_constant();
    operand.negated = negated;
    return operand;
  }

  Lexer lexer_;
  Module module_;
  std::map<Coordinates, int> latest_at_;
  int position_ = -1;
};

}  // namespace

Module parse(std::string_view text) {
  return Parser(text).run();
}

}  // namespace warpgrade::ptx
