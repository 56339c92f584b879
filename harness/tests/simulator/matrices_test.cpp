// The tensor cores' arithmetic on seeded inputs, their counters, and what stays unsupported.
#include <random>

#include "simulator/isa/matrix_arithmetic.hpp"
#include "simulator/machine/vectors.hpp"
#include "tests/support/testing.hpp"
#include "tools/fuzz/targets.hpp"

namespace warpgrade::testing {
namespace {

using sim::MatrixType;

// Numbers of one size or of many, with some zeros, so that sums cancel, round and leave the fast way.
std::uint32_t random_matrix_number(std::mt19937& random, MatrixType type, int centre, int spread) {
  const unsigned bits = sim::bits_of(type);
  const unsigned fraction_bits = bits - (type == MatrixType::f16 ? 6 : 9);
  const int top = type == MatrixType::f16 ? 31 : 255;
  const std::uint32_t sign = random() % 2 << (bits - 1);
  if (random() % 8 == 0) return sign;
  const int exponent = top / 2 + centre * top / 255 + static_cast<int>(random() % (2 * spread + 1)) - spread;
  const std::uint32_t fraction = random() % 4 == 0 ? ~0U : random();
  return sign | std::clamp(exponent, 0, top - 1) << fraction_bits | (fraction & sim::low_bits(fraction_bits));
}

TEST_CASE("matrices: the fast arithmetic gives the bits of the slow one") {
  const auto products = std::to_array<sim::MatrixProduct>({
      {{16, 16, 16}, MatrixType::f16, MatrixType::f16, MatrixType::f32, MatrixType::f32},
      {{32, 8, 16}, MatrixType::f16, MatrixType::f16, MatrixType::f16, MatrixType::f16},
      {{16, 8, 8}, MatrixType::f16, MatrixType::f16, MatrixType::f16, MatrixType::f16},
      {{16, 8, 16}, MatrixType::bf16, MatrixType::bf16, MatrixType::f32, MatrixType::f32},
      {{16, 16, 8}, MatrixType::tf32, MatrixType::tf32, MatrixType::f32, MatrixType::f32},
  });
  const sim::Vectors widest = sim::vectors_in_use;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const sim::MatrixProduct& product = products[seed % products.size()];
    const int centre = std::array{0, 0, 44, -44, -47, 70, -70, -110}[random() % 8];
    const int spread = std::array{0, 1, 4, 20}[random() % 4];
    std::array<sim::FactorWords<std::uint32_t>, 2> factors{};
    for (unsigned at = 0; at < 2 * 8 * sim::most_fragment_lines; ++at) {
      std::uint32_t& word = factors[at % 2][at / 2 % 8][at / 16];
      for (unsigned shift = 0; shift < 32; shift += sim::bits_of(product.a))
        word |= random_matrix_number(random, product.a, centre, spread) << shift;
    }
    sim::SumWords<std::uint32_t> slow;
    for (std::uint32_t& sum : slow) sum = random_matrix_number(random, product.c, 2 * centre, spread);
    auto fast = slow;
    sim::vectors_in_use = std::min(widest, static_cast<sim::Vectors>(seed % 3));
    sim::multiply_floats(product, factors[0], factors[1], fast);
    sim::multiply_floats_slowly(product, factors[0], factors[1], slow);
    CHECK_MESSAGE(fast == slow, "seed ", seed);
  }
  sim::vectors_in_use = widest;
}

// The first warp runs the body, with %r1 at its lane's 16 bytes of `tile` and %rd1 at those of the buffer.
std::string matrix_kernel(const std::string& body) {
  return R"(.entry k(.param .u64 data) {
  .reg .pred %p; .reg .b32 %r<24>; .reg .b64 %rd<4>; .shared .align 32 .b8 tile[2048]; .shared .b64 gate;
  ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; setp.ge.u32 %p, %r0, 32; @%p ret;
  mad.lo.u32 %r1, %r0, 16, tile; mad.wide.u32 %rd1, %r0, 16, %rd0;
)" + body +
         "}";
}

const std::string& matrix_tour() {
  static const std::string text = matrix_kernel(R"(
  setp.eq.u32 %p, %r0, 0; @%p mbarrier.init.shared.b64 [gate], 32; bar.warp.sync -1;
  cp.async.cg.shared.global [%r1], [%rd1], 16, %r0; cp.async.commit_group; cp.async.wait_group 0;
  @%p cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile + 512], [%rd0], 512, [gate];
  mbarrier.arrive.expect_tx.shared.b64 %rd2, [gate], 16; mbarrier.try_wait.shared.b64 %p, [gate], %rd2;
  ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%r2, %r3, %r4, %r5}, [%r1];
  mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r6, %r7}, {%r2, %r3, %r4, %r5}, {%r2, %r3}, {%r4, %r5};
  wmma.load.a.sync.aligned.col.m16n16k16.shared.s8 {%r8, %r9}, [tile + 512], 32;
  wmma.mma.sync.aligned.row.col.m16n16k16.s32.s8.s8.s32 {%r10, %r11, %r12, %r13, %r14, %r15, %r16, %r17},
      {%r8, %r9}, {%r6, %r7}, {0, 0, 0, 0, 0, 0, 0, 0};
  wmma.store.d.sync.aligned.row.m16n16k16.shared.s32 [tile + 1024], {%r10, %r11, %r12, %r13, %r14, %r15, %r16, %r17};
)");
  return text;
}

TEST_CASE("matrices: products and asynchronous copies are counted") {
  const SimulatorReport report = fuzz::feed_ptx(matrix_tour()).report;
  CHECK_MESSAGE(report.findings.empty(), describe(report.findings));
  const Counters& counters = report.profile.totals;
  constexpr double blocks = 2;
  CHECK(counters[Counter::tensor_instructions] == blocks * 2);
  CHECK(counters[Counter::tensor_multiply_adds] == blocks * (16 * 8 * 16 + 16 * 16 * 16));
  CHECK(counters[Counter::async_copy_bytes] == blocks * 1024);
}

TEST_CASE("matrices: no change of a word makes their instructions crash the simulator") {
  unsigned refused = 0;
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    const SimulatorReport report = fuzz::feed_ptx(fuzz::with_word_replaced(matrix_tour(), seed)).report;
    CHECK_FALSE(has_kind(report.findings, FindingKind::grader_fault));
    refused += has_kind(report.findings, FindingKind::unsupported) ? 1 : 0;
  }
  CHECK(refused > 0);
  CHECK(refused < 150);
}

TEST_CASE("matrices: what is not supported is named") {
  for (
      const auto& [statement, name] : std::to_array<std::pair<const char*, const char*>>({
          {"wgmma.fence.sync.aligned;", "wgmma, the tensor-core instructions of warp groups"},
          {"cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%rd0, {0}], "
           "[gate];",
           "TMA"},
          {"cp.async.bulk.global.shared::cta.bulk_group [%rd0], [tile], 16;", "TMA"},
          {"barrier.cluster.arrive;", "thread block clusters"},
          {"mov.u32 %r2, %cluster_ctarank;", "thread block clusters"},
          {"mapa.shared::cluster.u32 %r2, %r1, 1;", "thread block clusters"},
          {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%r2}, {%r2}, {%r2}, {%r2};", "8-bit floats"},
          {"mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r2, %r3}, {0, 0}, {0, 0}, {0, 0}, 0, 0;",
           "sparse matrices"},
      })) {
    const std::vector<Finding> findings = fuzz::feed_ptx(matrix_kernel(statement)).report.findings;
    REQUIRE(kinds_in(findings) == std::set<std::string>{"error unsupported"});
    const std::string feature = name;
    CHECK_SAYS(findings[0].message, feature);
  }
}

}  // namespace
}  // namespace warpgrade::testing
