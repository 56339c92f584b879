// The one decoder of text files.
#include "system/text/encoding.hpp"

#include <rapidcheck.h>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("encoding: a text is read back however it was saved") {
  CHECK(rc::check([] {
    const auto pieces = rc::gen::element<std::string>("the ", "and ", "71,", "\n", "Ren\u00e9", "Zo\u00eb",
                                                      "O\u2019Neil", "Mu\u00f1oz", "\u0160t", "x");
    SavedText saved{fmt::format("id,{}", fmt::join(*rc::gen::container<Words>(pieces), "")),
                    *rc::gen::element<std::string>("UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252")};
    saved.has_mark = saved.encoding != "windows-1252" && *rc::gen::arbitrary<bool>();
    const std::string bytes = encode_saved_text(saved);
    RC_ASSERT(decode_saved_text(bytes).text == saved.text);
    RC_ASSERT(encode_saved_text(decode_saved_text(bytes)) == bytes);
  }));
}

TEST_CASE("encoding: a code page is an assumption and source code keeps its bytes") {
  CHECK(decode_saved_text("Andr\xE9").text == "Andr\u00e9");
  CHECK_FALSE(decode_saved_text("Andr\xE9").is_unicode);
  CHECK(decode_saved_text("plain").encoding == "UTF-8");
  CHECK(decode_saved_text("").text.empty());
  CHECK(decode_saved_text(std::string("id,n\0ame\n1,a", 12)).encoding == "UTF-8");
  CHECK(decode_text_file("'\xE9'") == "'\xE9'");
  CHECK(encode_saved_text({"\u0141", "windows-1252"}) == "?");
}

TEST_CASE("encoding: a spec in Windows-1252 keeps its title") {
  const Course course;
  course.set_spec("title: Caf\xE9\r\n" + Course::spec.substr(Course::spec.find("reference:")));
  CHECK(course.task().title == "Caf\u00e9");
}

}  // namespace
}  // namespace warpgrade::testing
