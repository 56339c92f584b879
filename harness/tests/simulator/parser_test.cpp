#include <random>

#include "simulator/decoder/program.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "simulator/ptx/syntax.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// The join lies before one of the arms, as the compiler lays out a branch that it thinks rare.
const std::string sample_module = R"(.version 8.0
.target sm_75
.global .align 8 .u64 table[2] = {7, generic(table)+8};
.visible .entry k(.param .u64 .ptr .align 1 out) .maxntid 64, 2, 1 {
  .reg .pred %p<2>; .reg .f32 %f<2>;
  .loc 1 5 1
  @!%p1 bra RARE;
JOIN: ret;
  .loc 2 9 1, function_name $L__info, inlined_at 1 5 1
RARE: add.f32 %f1, %f1, -0f3F800000; // a comment
  bra JOIN;
}
.file 1 "/src/caf\303\251.cu"
)";

TEST_CASE("ptx: declarations and guards and inlined positions are read") {
  const ptx::Module module = ptx::parse(sample_module);
  CHECK(module.files.at(1) == "/src/caf\u00e9.cu");
  CHECK(module.variables.at(0).bytes == 16);
  CHECK(module.variables.at(0).initial.at(1).value == 8);
  const ptx::Function& kernel = module.functions.at(0);
  CHECK(kernel.max_threads == 128);
  CHECK(kernel.parameters.at(0).alignment == 8);
  CHECK(kernel.body.at(0).guard->negated);
  CHECK(kernel.body.at(2).operands.at(2).value == 0xBF800000);
  CHECK(module.positions.at(module.positions.at(kernel.body.at(2).position).caller).line == 5);
}

struct Loaded {
  Descriptor file = make_memory_file(mapped_window.size);
  sim::Memory memory{file.get(), 1 << 20};
  sim::Locations locations{"", {}};
  sim::Program program{memory, locations};

  const sim::Routine* kernel_of(const std::string& source) {
    const sim::Symbol* symbol = program.find(program.load({source}), "k");
    sim::Function* function = symbol != nullptr ? program.function_at(symbol->address) : nullptr;
    return function != nullptr ? &program.routine_of(*function) : nullptr;
  }
};

TEST_CASE("ptx: both arms of a branch rank before their join wherever they lie") {
  Loaded loaded;
  const auto& code = loaded.kernel_of(sample_module)->code;
  CHECK(code[2].rank < code[1].rank);
}

TEST_CASE("ptx: damaged text is decoded or refused and never crashes") {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = sample_module;
    for (int edit = 0; edit < 2; ++edit)
      damaged.replace(random() % damaged.size(), random() % 6,
                      sample_module.substr(random() % sample_module.size(), random() % 9));
    try {
      Loaded().kernel_of(damaged);
    } catch (const ptx::Unsupported&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
  CHECK(refused < 3000);
}

TEST_CASE("ptx: a fat binary with impossible sizes is refused") {
  const ptx::FatBinaryHeader header{ptx::FatBinaryHeader::expected_magic, 1, sizeof header, ~0ULL};
  CHECK_THROWS_AS(ptx::extract_ptx({reinterpret_cast<const char*>(&header), sizeof header}),
                  ptx::Unsupported);
  CHECK_THROWS_AS(ptx::extract_ptx("short"), ptx::Unsupported);
}

}  // namespace
}  // namespace warpgrade::testing
