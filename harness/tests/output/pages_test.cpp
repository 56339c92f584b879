// The pages, as a browser shows them.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

std::string without_percent_codes(const std::string& text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); at += text[at] == '%' ? 3 : 1)
    plain += text[at] == '%' ? static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)) : text[at];
  return plain;
}

struct Browser : Classroom {
  std::string browse(const Words& more) const {
    Words arguments = {"chromium",
                       "--headless",
                       "--no-sandbox",
                       "--disable-gpu",
                       "--no-first-run",
                       "--disable-background-networking",
                       "--disable-component-update",
                       "--disable-sync",
                       "--host-resolver-rules=MAP * ~NOTFOUND",
                       "--allow-file-access-from-files",
                       "--user-data-dir=" + (path() / "profile").string()};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const ProcessResult result = execute(arguments, path());
    REQUIRE_MESSAGE(result.succeeded(), result.standard_error);
    return result.standard_output;
  }

  Json look_at(const std::string& pages, bool is_dark) const {
    write("probe.html", read_file(repository("harness/tests/output/probe.html")));
    const std::string dom =
        browse({fmt::format("--blink-settings=preferredColorScheme={}", is_dark ? 0 : 1), "--dump-dom",
                fmt::format("file://{}/probe.html#{}", path().string(), pages)});
    const std::size_t start = dom.find("\"seen\">") + 7;
    return Json::parse(without_percent_codes(dom.substr(start, dom.find("</pre>") - start)));
  }
};

TEST_CASE_FIXTURE(Browser, "pages: they fit a phone and keep secrets and show students' text as text") {
  SKIP_UNLESS(find_on_path("chromium"), "Chromium is not installed");
  const std::string markup = "</code><img src=x><script>document.title=1</script>{{task}}";
  write("class/Zo\u00eb <i>.cu",
        "#include <cstdio> // " + markup + "\n" +
            edited(edited(careless, "* factor", "* (i < 50 ? factor : 0)"), "  multiply<<<",
                   "  std::printf(\"n is %d\", n);\n  multiply<<<"));
  write("class/classmate.cu", right);
  write("class/third.cu", careless);
  write("roster.csv", "name\nAbsent Student\n");
  output({"grade", "scale", "class", "--sheet", "roster.csv"});
  output({"report", "-o", "site"});
  output({"report", "scale", "Zo\u00eb <i>", "--reveal", "-o", "revealed.html"});
  output({"check", "scale", "class/third.cu", "--html", "-o", "check.html"}, 1);

  const std::string student = "site/scale/students/zoe-i.html";
  const Json seen =
      look_at(student + ",revealed.html,check.html,site/scale/index.html,site/index.html", false);
  for (const Json& page : seen) {
    CHECK_MESSAGE(page["overflow"] == 0, page["title"].dump());
    CHECK(page["fetched"] == 0);
    CHECK(page["background"] == "rgb(255, 255, 255)");
  }
  const std::string text = seen[0]["text"];
  CHECK(seen[0]["title"] == "Scale a vector: Zo\u00eb <i>");
  for (const std::string& part : Words{markup, "out-of-bounds", "n is 100", "Cost beside the reference"})
    CHECK_SAYS(text, part);
  CHECK(seen[0]["flagged"][0] == "4");
  for (const char* drawn : {"costs", "areas", "spans"}) CHECK(seen[0][drawn] > 0);
  for (const char* secret : {"777", "classmate", "Absent"})
    CHECK_FALSE(contains(read_file(path() / student), secret));
  CHECK_SAYS(seen[1]["text"].get<std::string>(), "n is 777");
  CHECK(seen[1]["areas"] > seen[0]["areas"]);
  CHECK(seen[2]["flagged"][0] == "3");

  const Json& staff = seen[3];
  CHECK(staff["ascending"] == Json{"", "0", "70", "100"});
  CHECK(staff["descending"] == Json{"100", "70", "0", ""});
  CHECK(staff["found"] == Json{"Zo\u00eb <i>"});
  for (const char* part : {"handed in nothing\tAbsent Student", "2 of 3", "The commonest mistakes"})
    CHECK_SAYS(replace_all(staff["text"], "\n", ""), part);
  for (const Json& link : staff["links"]) CHECK(fs::exists(path() / "site/scale" / link.get<std::string>()));
  CHECK(seen[4]["descending"][0] == "100");

  CHECK(look_at(student, true)[0]["background"] == "rgb(18, 22, 28)");
  browse({"--print-to-pdf=page.pdf", student});
  CHECK(read_file(path() / "page.pdf").starts_with("%PDF"));
}

}  // namespace
}  // namespace warpgrade::testing
