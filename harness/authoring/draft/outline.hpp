// A rough reading of CUDA source, without a preprocessor: its tokens, functions, macros and calls. It only
// has to be good enough to draft a task, which `verify` then checks with the compiler.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::draft {

// A string literal is one token, with its quotes.
using Tokens = std::vector<std::string>;

struct Function {
  std::string name;  // without namespaces or class
  std::string qualified_name;
  std::string declaration;  // as a spec's `entry` has it
  std::vector<std::string> parameters;
  Tokens body;
  bool is_kernel = false;
  bool is_external = true;  // another file can call it: it is not static, inline or __device__
  bool is_plain = true;     // neither a method nor a template
};

struct Outline {
  Tokens tokens;  // without comments and preprocessor lines
  std::vector<Function> functions;
  std::map<std::string, Tokens> macros;  // those without parameters

  bool has_kernel() const;
  // Null if it is not defined here.
  const Function* function(std::string_view name) const;
};

Outline outline_of(std::string_view source);

// The position of the bracket that closes the one at `open`; the end if there is none.
std::size_t closing_bracket(const Tokens& tokens, std::size_t open);
// What stands between the bracket at `open` and its partner, split at the outermost commas.
std::vector<Tokens> bracketed_list(const Tokens& tokens, std::size_t open);

struct Call {
  std::string callee;
  std::vector<Tokens> launch;  // what stands in <<< >>>; empty for a host call
  std::vector<Tokens> arguments;
};

// In the order of their names, so that a call comes before those in its arguments.
std::vector<Call> calls_in(const Tokens& body);

bool mentions(const Tokens& tokens, std::string_view token);

}  // namespace warpgrade::draft
