#include "judge/compile/units.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("text: any bytes become safe to show") {
  CHECK(printable(std::string("a\x1b[2J\0\xFF\u00e9\r\n\t", 12)) == "a\\x1b[2J\\x00\\xff\u00e9\n\t");
  CHECK(printable_line("a\nb") == "a\\x0ab");
  CHECK(safe_source_name("/../a\\b\"c.cu") == "a/b_c.cu");
}

TEST_CASE("text: symbols get the names that students wrote") {
  CHECK(short_name("_ZZ6kernelPfE4tile") == "tile");
  CHECK(short_name("_Z4gemmILi16ELi4EEvPKf") == "gemm<16, 4>");
  CHECK(short_name("plain") == "plain");
}

TEST_CASE("text: trimming and splitting keep their edge cases") {
  CHECK(trim(" \t a b\r\n") == "a b");
  CHECK(trim("  ").empty());
  CHECK(trim({}).empty());
  CHECK(split("", ',').empty());
  CHECK(split(",a,,b,", ',') == Words{"", "a", "", "b"});
  CHECK(lower_case("A\u00c9") == "a\u00c9");
  CHECK(replace_all("aaa", "a", "aa") == "aaaaaa");
}

TEST_CASE("text: a digest tells where one field ends") {
  CHECK(Digest("key").add("a", "bc").hex() != Digest("key").add("ab", "c").hex());
  CHECK(Digest("key").add("a", "b").hex() == Digest("key").add("a", "b").hex());
}

}  // namespace
}  // namespace warpgrade::testing
