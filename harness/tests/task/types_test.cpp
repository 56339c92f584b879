// Declarations, the layouts that the compiler reports, and fills of structs.
#include <rapidcheck.h>

#include <cmath>

#include "task/declaration.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

DataType mixed_struct() {
  DataType type;
  type.bytes = 12;
  type.fields = {{Scalar::f32, ".x", 0}, {Scalar::u8, ".id", 4}, {Scalar::u16, ".h", 8, NumberFormat::half}};
  return type;
}

std::vector<std::byte> generated(const Fill& fill, std::uint64_t seed, std::size_t count) {
  std::vector<std::byte> bytes(count * mixed_struct().bytes);
  generate(fill, mixed_struct(), seed, bytes);
  return bytes;
}

TEST_CASE("signature: namespaces and references and templates need no compiler") {
  const Signature entry = parse_signature("void A::f(float &lo, const int& n)");
  CHECK(entry.name == "A::f");
  CHECK(entry.parameters.at(0).passing == Passing::reference);
  CHECK(entry.parameters.at(1).passing == Passing::const_reference);
  CHECK(is_callable_as(entry, "A::f(float&, int const&)"));
  CHECK_FALSE(is_callable_as(entry, "f(float&, int const&)"));
  CHECK_FALSE(is_callable_as(entry, "A::f(float*, int const&)"));
  CHECK_FALSE(is_callable_as(entry, "A::f(float&, int)"));

  const Signature kernel =
      parse_signature("extern \"C\" __global__ void __launch_bounds__(64) k<int, 4>(int* a);");
  CHECK(kernel.is_kernel);
  CHECK(kernel.template_arguments == "<int, 4>");
  CHECK(is_callable_as(kernel, "void (anonymous namespace)::k<int, 4>(int*)"));
  CHECK_FALSE(is_callable_as(kernel, "k(int*)"));
}

SLOW_TEST_CASE("signature: what cannot be an entry is named") {
  const std::vector<std::array<std::string, 2>> mistakes = {
      {"f(int n)", "needs a type and a name"},
      {"void f(unsigned int)", "needs a type and a name"},
      {"void f(int n", "expected a declaration"},
      {"float* f(int n)", "cannot return a pointer"},
      {"void f(float** rows)", "'rows' is a pointer to a pointer"},
      {"__global__ int f(int n)", "a kernel returns void"},
      {"__device__ int f(int n)", "a __device__ function"},
      {"template <class T> void f(T* a)", "name one instance"},
      {"void f(Particle* p)", "unknown type 'Particle'; list the header"},
      {"void f(Node* list)", "'list.next' is a pointer inside a buffer"},
  };
  for (const auto& mistake : mistakes) {
    CHECK_SAYS(error_of([&] {
                 parse_signature(mistake[0], {{"node.h", "struct Node { int key; Node* next; };"}});
               }),
               mistake[1]);
  }
}

SLOW_TEST_CASE("signature: the compiler tells the layouts of types in a class") {
  const Signature entry = parse_signature(
      "row_t lab::Solver::run(const row_t* rows, float4 colour, Pair<char>& pair, void* raw, float "
      "tile[][3])",
      {{"lab/solver.h", R"(#include "row.h"
          namespace lab { template <class T> struct Pair { T a; double b; }; struct Solver {}; })"},
       {"lab/row.h",
        "struct Unused { int n; };\n"
        "typedef unsigned long row_t;"}});
  CHECK(entry.returns.value().identity() == DataType(Scalar::u64).identity());
  CHECK(entry.parameters.at(1).type.alignment == 16);
  CHECK(entry.parameters.at(2).type.bytes == 16);
  CHECK(entry.parameters.at(2).type.fields.at(1).offset == 8);
  CHECK(entry.parameters.at(3).type.bytes == 1);
  CHECK(entry.parameters.at(4).type.fields.at(2).path == "[2]");
  CHECK(is_callable_as(entry,
                       "lab::Solver::run(unsigned long*, float4, lab::Pair<char>&, void*, float (*) [3])"));
  CHECK_FALSE(is_callable_as(
      entry, "lab::Solver::run(unsigned long*, float3, lab::Pair<char>&, void*, float (*) [3])"));
}

TEST_CASE("signature: any text splits into parts of itself or not at all") {
  CHECK(rc::check([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab :,()<>[]*&")));
    const std::optional<Declaration> parts = split_declaration(text);
    if (!parts) return;
    RC_ASSERT(contains(text, parts->name) && contains(text, parts->template_arguments));
    RC_ASSERT(fmt::format("{}", fmt::join(split_parameters(parts->parameters), ",")) == parts->parameters);
    RC_ASSERT(parts->name.starts_with(parts->scope()) && parts->name.ends_with(parts->unqualified_name()));
  }));
}

TEST_CASE("fill: one fill keeps each field of a struct in its own range") {
  const Fill fill = parse_fill("uniform(-2.5, 2.5)", mixed_struct());
  CHECK(fill.is_random());
  CHECK_FALSE(fill.depends_on_index());
  CHECK(rc::check([&](std::uint64_t seed) {
    const DataType type = mixed_struct();
    const std::vector<std::byte> bytes = generated(fill, seed, 1);
    RC_ASSERT(bytes == generated(fill, seed, 1));
    RC_ASSERT(std::abs(type.fields[0].read(bytes.data())) <= 2.5 &&
              std::abs(type.fields[2].read(bytes.data())) <= 2.5);
    RC_ASSERT(type.fields[1].read(bytes.data()) <= 2);
  }));
}

TEST_CASE("fill: fields take their own fills or their values from a file") {
  const DataType type = mixed_struct();
  const auto second_element = [&](const Fill& fill) {
    const std::vector<std::byte> bytes = generated(fill, 1, 2);
    std::vector<double> values;
    values.reserve(type.fields.size());
    for (const Field& field : type.fields) values.push_back(field.read(&bytes[type.bytes]));
    return values;
  };
  Fill by_field = parse_field_fills({"pattern(n + i / 2)", "index", "constant(0.1)"}, type, {"n"});
  by_field.sizes = {{"n", 10}};
  CHECK(second_element(by_field) == std::vector{10.5, 1.0, 0.0999755859375});

  const TempFolder folder;
  const auto from_file = [&](const std::string& content) {
    write_file(folder.path() / "v.csv", content);
    return parse_fill("file(v.csv)", type, {}, folder.path());
  };
  CHECK(second_element(from_file("0,0,0\n1.5,200,-3\n")) == std::vector{1.5, 200.0, -3.0});
  CHECK_SAYS(error_of([&] { from_file("1,2"); }), "each of which takes 3 numbers");
  CHECK_SAYS(error_of([&] { from_file("1,2.5,3"); }), "number 2 is 2.5, which its field cannot hold");
}

}  // namespace
}  // namespace warpgrade::testing
