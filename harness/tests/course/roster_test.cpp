#include "course/roster/roster.hpp"

#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

std::string everybody_in(const Directory& directory) {
  std::string text;
  for (const auto& [number, student] : directory.students())
    text += fmt::format("{}|{}|{}\n", student.handle, student.id(IdKind::id), student.id(IdKind::email));
  return text;
}

TEST_CASE("roster: it reads the same however it was saved") {
  const std::string clean =
      "name,id,email\nZo\u00eb M\u00fcller,0071,zm@example.edu\nSam O'Neil,72,so@example.edu\n";
  const Words variants = {
      clean,
      "\xEF\xBB\xBF" + replace_all(replace_all(clean, ",", ";"), "\n", "\r\n"),
      in_utf16(replace_all(clean, ",", "\t")),
      encode_saved_text({clean, "WINDOWS-1252"}),
      replace_all(clean, "\n", "\r"),
      "Class list, spring\n\n,,\n" + edited(clean, "name,id,email", " Full Name ,\"STUDENT ID\",E-Mail") +
          ",,\n\n",
      std::string("sep=;\nMatrikelnummer;Nachname;Vorname;E-Mail-Adresse\n0071;M\u00fcller;Zo\u00eb;"
                  "zm@example.edu\n72.0;O'Neil;Sam;so@example.edu")};
  for (const std::string& variant : variants) {
    Directory directory;
    enrol(directory, sheet_of(variant), "");
    CHECK(everybody_in(directory) ==
          "Zo\u00eb M\u00fcller|0071|zm@example.edu\nSam O'Neil|72|so@example.edu\n");
    CHECK(directory.named("71") == directory.named("muller, zoe"));
  }
}

TEST_CASE("roster: rows that are nobody are left out and usual headings are ids") {
  const std::string ada = "Ada Quill,71\n";
  const Words variants = {"name,id\n" + ada + "name,id\nBo Tarn,72\n",
                          "```csv\nname,id\n" + ada + "Bo Tarn,72\n```\n",
                          "name,UID\n" + ada + "---,---\nBo Tarn,72\nTotal,2\n",
                          "Student,Student #\n" + ada + "# dropped: Cy\nBo Tarn,72\n\nExported on 2 March\n",
                          "| name | id |\n|---|---|\n| Ada Quill | 71 |\n| Bo Tarn | 72 |\n",
                          "Student,ID,Section\nAda Quill,71,A\nBo Tarn,72,A\nTotal: 2 students,,\n",
                          "Nom;Pr\u00e9nom;Num\u00e9ro \u00e9tudiant\nQuill;Ada;71\nTarn;Bo;72\n"};
  for (const std::string& variant : variants) {
    Directory directory;
    enrol(directory, sheet_of(variant), "");
    CHECK_MESSAGE(everybody_in(directory) == "Ada Quill|71|\nBo Tarn|72|\n", variant);
  }
  CHECK(sheet_of("last name,first name,id\nSum,Li,7\n").rows.size() == 1);
}

TEST_CASE("roster: what is assumed in reading it is said") {
  const auto notes_on = [](const std::string& text) {
    Directory directory;
    return fmt::format("{}", fmt::join(enrol(directory, sheet_of(text), "").notes, "\n"));
  };
  CHECK_SAYS(notes_on("name;id\n\xA3ucja;71\n"), "its encoding is a guess: Windows-1252 gives '\u00a3ucja'");
  CHECK_SAYS(notes_on("name,Kennziffer\nAda Quill,71\n"),
             "if one of 'Kennziffer' does, add --column id=HEADING");
  CHECK(notes_on("name,id,room\n\u0141ucja,71,4\n").empty());

  const Classroom course;
  course.write("mac.csv", "name,id\nJ\x9Arg M\x9Fller,72\n");
  course.write("right.csv", "name,id\nJ\u00f6rg M\u00fcller,72\n");
  course.output({"roster", "mac.csv"});
  CHECK(Json::parse(course.output({"roster", "right.csv", "--json"}))["students"][0]["name"] ==
        "J\u00f6rg M\u00fcller");
}

TEST_CASE("roster: what cannot be read is refused with its cause") {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", "is empty"},
      {"name,id\n\"Jo Lee,1\n", ":2: a quotation mark is never closed"},
      {"name,id\nJo Lee,1\nBen Ito,01\n", ":3: Ben Ito has the id '01', as has Jo Lee on line 2"},
      {"name,id\nJo Lee,1.23457E+11\n", "has rounded the id"},
      {"name,id\nQuill, Ada,71\n", ":2: the row has 3 cells for 2 headings"},
      {"name,id,team\nQuill, Ada,71,\n", "so 'Ada' stands under no heading or the wrong one"},
      {"Vorname,Kennziffer\nAda,1\nAda,2\n", ":3: 'Ada' is on line 2 too"},
      {"who,what\nJo Lee,1\n", "--column id=HEADING"},
      {zip_of({{"xl/workbook.xml", ""}}), "save it as CSV"}};
  for (const auto& mistake : mistakes) {
    Directory directory;
    CHECK_SAYS(error_of([&] { enrol(directory, sheet_of(mistake.first), ""); }), mistake.second);
  }
}

TEST_CASE("roster: one person is one row across systems and namesakes stay two") {
  Directory directory;
  directory.add({.ids = {{IdKind::canvas, "4821"}}, .nickname = "xyz"});
  directory.add({.ids = {{IdKind::label, "mnovak"}}, .nickname = "mnovak"});
  enrol(directory,
        sheet_of("Student,ID,SIS Login ID,Section\n\"Novak, Mira\",4821,mnovak,A\n\"Lee, "
                 "Jo\",1,jl1,A\n\"Lee, Jo\",2,jl2,A\n"),
        "");
  CHECK(directory.students().size() == 3);
  CHECK(directory.named("mnovak") == directory.named("4821"));
  enrol(directory, sheet_of("Kennung,Adresse\nJL2,jo@example.edu\n", {"login=Kennung", "email=Adresse"}), "");
  CHECK(directory.named("jo@example.edu") == directory.named("2"));
  CHECK_SAYS(error_of([&] { directory.named("Jo Lee"); }), "give one of their ids");
  CHECK_SAYS(error_of([&] { enrol(directory, sheet_of("name\nJo Lee\n"), ""); }), "add a column of ids");
  CHECK(directory.forget({IdKind::login, "jl1"}));
  CHECK(directory.candidates_for("jl1").empty());
}

TEST_CASE("sheet: an edit changes its cell and no other byte") {
  const std::string before =
      "Title\r\n\r\nid;\"na\"\"me\"; grade ;note\r\n1;\"a\r\nb\";\"old\"; keep \r\n\r\n2;\u00e9\r\n";
  const std::string after =
      "Title\r\n\r\nid;\"na\"\"me\"; grade ;note\r\n1;\"a\r\nb\";\"7,5\"; keep \r\n\r\n2;\u00e9;;\"x;y\"\r\n";
  const SheetEdits edits = {{0, {{2, "7,5"}}}, {1, {{3, "x;y"}}}};
  CHECK(edited_sheet(sheet_of(before), edits) == after);
  CHECK(edited_sheet(sheet_of(in_utf16(before)), edits) == in_utf16(after));
  CHECK(edited_sheet(sheet_of(encode_saved_text({before, "WINDOWS-1252"})), edits) ==
        encode_saved_text({after, "WINDOWS-1252"}));
  CHECK(csv_row({"=SUM(1,\"2\")", " @x", "plain"}) == "\"'=SUM(1,\"\"2\"\")\",' @x,plain\n");
}

}  // namespace
}  // namespace warpgrade::testing
