// A made-up download of each platform, through to its filled sheet.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct Platforms : Classroom {
  Platforms() {
    write("course.yaml",
          "time_zone: Europe/Rome\nscale: 30\nlate: {per_day: 10%}\ntasks:\n  scale: {deadline: 2026-03-02 "
          "23:59}\n");
  }

  std::string filled(const std::string& sheet, Words more = {}) const {
    write("sheet.csv", sheet);
    more.insert(more.begin(), {"export", "scale", "--fill", "sheet.csv"});
    return output(more);
  }
};

SLOW_TEST_CASE_FIXTURE(Platforms, "platforms: Moodle in English and Italian and German") {
  write("download.zip", zip_of({{"Mira Novak_7001_assignsubmission_file/mm.cu", in_utf16(right)},
                                {"Jo Lee_7002_assignsubmission_file/<b>.cu", careless},
                                {"Jo Lee_7003_assignsubmission_file/mm.cu", right}}));
  const Words sheets = {
      "\xEF\xBB\xBFIdentifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified "
      "(grade),Feedback comments\n"
      "Participant 7001,Mira Novak,<1>,15.00,\"Monday, 2 March 2026, 11:41 PM\",-,<a>\nParticipant 7002,Jo "
      "Lee,<2>,15.00,\"Monday, 2 March 2026, 9:00 AM\",-,<b>\n"
      "Participant 7003,Jo Lee,<3>,15.00,\"Tuesday, 3 March 2026, 12:01 AM\",-,<c>\nParticipant 7004,Ben "
      "Ito,,15.00,-,-,\n",
      "Identificativo;Nome;Valutazione;Valutazione massima;Ultima modifica (consegna);Commenti\r\n"
      "Partecipante7001;Mira Novak;<1>;15,00;luned\u00ec, 2 marzo 2026, 23:41;<a>\r\nPartecipante7002;Jo "
      "Lee;<2>;15,00;luned\u00ec, 2 marzo 2026, 09:00;<b>\r\n"
      "Partecipante7003;Jo Lee;<3>;15,00;marted\u00ec, 3 marzo 2026, 00:01;<c>\r\nPartecipante7004;Ben "
      "Ito;;15,00;-;\r\n",
      "ID;Vollst\u00e4ndiger Name;Bewertung;Bestwertung;Zuletzt ge\u00e4ndert (Abgabe);Feedback als "
      "Kommentar\n"
      "Teilnehmer/in7001;Mira Novak;<1>;15,00;Montag, 2. M\u00e4rz 2026, 23:41;<a>\nTeilnehmer/in7002;Jo "
      "Lee;<2>;15,00;Montag, 2. M\u00e4rz 2026, 09:00;<b>\n"
      "Teilnehmer/in7003;Jo Lee;<3>;15,00;Dienstag, 3. M\u00e4rz 2026, 00:01;<c>\nTeilnehmer/in7004;Ben "
      "Ito;;15,00;-;\n"};
  for (const std::string& form : sheets) {
    const std::string point = contains(form, ";") ? "," : ".";
    std::string blank = form;
    for (const char* cell : {"<1>", "<2>", "<3>", "<a>", "<b>", "<c>"}) blank = edited(blank, cell, "");
    fs::remove(path() / "gradebook.db");
    write("sheet.csv", blank);
    output({"grade", "scale", "download.zip", "--sheet", "sheet.csv"});
    CHECK(marks() == "Ben Ito 0 missing; Jo Lee 70 graded; Jo Lee (7003) 90 graded; Mira Novak 100 graded");

    const std::string sheet = filled(blank);
    const std::string expected = edited(
        edited(edited(edited(form, "<1>", "15"), "<2>", "10" + point + "5"), "<3>", "13" + point + "5"),
        "<a>", "Points: 100/100");
    CHECK(sheet.starts_with(expected.substr(0, expected.find("<b>"))));
    CHECK(sheet.ends_with(
        edited(expected.substr(expected.find("<b>") + 3), "<c>", "Points: 90/100<br>1 day late (-10)")));
    CHECK_SAYS(sheet, "clean 0/30: out-of-bounds<br>&lt;b&gt;.cu:3: ");
    CHECK_FALSE(contains(sheet, "777"));
  }
  output({"report", "scale", "--moodle-zip", "feedback.zip"});
  const Sources pages = files_in_zip(read_file(path() / "feedback.zip"));
  CHECK(pages.size() == 3);
  CHECK_SAYS(pages.at("Jo Lee_7003_assignsubmission_file_/feedback.html"), "id=\"score\">90<");
}

SLOW_TEST_CASE_FIXTURE(Platforms, "platforms: Canvas") {
  write("download.zip", zip_of({{"novakmira_4821_990317_mm.cu", careless},
                                {"oneilsam_LATE_4830_990412_mm-1.cu", right},
                                {"leejo_4833_990413_mm.cu", broken}}));
  CHECK_SAYS(output({"grade", "scale", "download.zip", "--dry-run"}), "Layout: canvas");
  CHECK_FALSE(fs::exists(path() / "gradebook.db"));
  output({"grade", "scale", "download.zip"});
  const auto sheet = [](const char* mira, const char* sam, const char* jo, const char* ben) {
    return fmt::format(
        "Student,ID,SIS User ID,Section,Essay (7730),Lab 2: Scale (7731),Current Score\n    Points "
        "Possible,,,,5.00,20.00,(read only)\n"
        "\"Novak, Mira\",4821,001,A,4.00,{},80\n\"O'Neil, Sam\",4830,002,A,,{},\n\"Lee, "
        "Jo\",4833,003,A,,{},\n\"Ito, Ben\",4840,004,B,,{},\n",
        mira, sam, jo, ben);
  };
  const std::string blank = sheet("", "", "", "");
  write("sheet.csv", blank);
  CHECK_SAYS(refusal({"export", "scale", "--fill", "sheet.csv"}),
             "1 grade is pending or under review: O'Neil, Sam");
  CHECK(filled(blank, {"--pending", "skip"}) == sheet("14", "", "0", ""));
  output({"adjust", "scale", "4830", "--late-days", "2", "--why", "from the platform"});
  output({"adjust", "scale", "leejo", "--excuse", "--why", "ill"});
  CHECK(filled(blank, {"--missing", "zero"}) == sheet("14", "16", "EX", "0"));

  write("second.zip", zip_of({{"novakmira_4821_990999_mm.cu", right}}));
  output({"grade", "scale", "second.zip"});
  output({"grade", "scale", "download.zip"});
  CHECK(filled(blank) == sheet("20", "16", "EX", ""));
  write("sheet.csv", edited(blank, "Lab 2: Scale", "Lab 2"));
  CHECK_SAYS(refusal({"export", "scale", "--fill", "sheet.csv"}),
             "'Essay (7730)', 'Lab 2 (7731)' with --column");
  CHECK_SAYS(output({"export", "scale", "--fill", "sheet.csv", "--column", "Lab 2"}),
             "4821,001,A,4.00,20,80");
}

SLOW_TEST_CASE_FIXTURE(Platforms,
                       "platforms: Gradescope into a sheet with named columns and the course's total") {
  const std::string metadata =
      "submission_1:\n  :submitters:\n  - {':name': Mira Novak, ':sid': '001'}\n  - {':name': Jo Lee, "
      "':sid': '002'}\n  :created_at: 2026-03-02 23:30:00 Z\n";
  write("download.zip",
        zip_of({{"export/submission_metadata.yml", metadata}, {"export/submission_1/mm.cu", right}}));
  output({"grade", "scale", "download.zip"});
  output({"adjust", "scale", "Jo Lee", "--add", "-15", "--comment", "=1+1", "--why", "for both"});
  const std::string sheet = "Nr;Punkte;Text\n1;;\n2;;\n";
  const Words columns = {"--column", "id=Nr",         "--column", "Punkte",
                         "--column", "feedback=Text", "--out-of", "10"};
  CHECK_SAYS(filled(sheet, columns), "1;7,5;\"Points: 75/100\n=1+1\n");
  CHECK(output({"export", "--fill", "sheet.csv", "--column", "id=Nr", "--column", "Punkte"}) ==
        "Nr;Punkte;Text\n1;22,5;\n2;22,5;\n");
  CHECK(output({"export", "--total"}) ==
        "student,name,id,login,email,status,total,max,score:scale\nJo Lee,Jo "
        "Lee,002,,,graded,22.5,30,75\nMira Novak,Mira Novak,001,,,graded,22.5,30,75\n");
  output({"export", "scale", "--format", "sources", "-o", "plagiarism"});
  CHECK(read_file(path() / "plagiarism/mira-novak-jo-lee/mm.cu") == right);
  CHECK(std::distance(fs::directory_iterator(path() / "plagiarism"), {}) == 1);
  write("sheet.csv", "id,grade\n9,\n");
  CHECK_SAYS(refusal({"export", "scale", "--fill", "sheet.csv"}), "no row of sheet.csv is a student");
}

SLOW_TEST_CASE_FIXTURE(Platforms, "platforms: Blackboard and Brightspace") {
  write("blackboard.zip", zip_of({{"Lab 2_mnovak_attempt_2026-03-01-10-00-00_mm.cu", broken},
                                  {"Lab 2_mnovak_attempt_2026-03-02-23-41-07_mm.cu", careless},
                                  {"Lab 2_mnovak_attempt_2026-03-02-23-41-07.txt", "receipt"}}));
  for (int round = 0; round < 2; ++round) output({"grade", "scale", "blackboard.zip"});
  CHECK(Json::parse(output({"show", "scale", "mnovak", "--json"}))["attempts"].size() == 2);
  const std::string heading = "\"Username\"\t\"Lab 2 [Total Pts: 50 Score] |440012\"\r\n\"mnovak\"\t";
  CHECK(filled(in_utf16(heading + "\"\"\r\n")) == in_utf16(heading + "\"35\"\r\n"));

  fs::remove(path() / "gradebook.db");
  write("brightspace.zip", zip_of({{"51234-88001 - Mira Novak - Mar 4, 2026 926 PM/mm.cu", right}}));
  write("roster.csv", "OrgDefinedId,Last Name,First Name\n#001,Novak,Mira\n");
  output({"grade", "scale", "brightspace.zip", "--sheet", "roster.csv"});
  const std::string start = "OrgDefinedId,Username,Lab 2 Points Grade,End-of-Line Indicator\n#001,#mnovak,";
  CHECK(filled(start + ",#\n") == start + "80,#\n");
}

SLOW_TEST_CASE_FIXTURE(Platforms, "platforms: another task's download or sheet or column is refused") {
  write("assignments/shift/task.yaml", edited(untimed_spec, "void scale(", "void shift("));
  write("download.zip", zip_of({{"Mira Novak_1_assignsubmission_file/a.cu", right},
                                {"Jo Lee_2_assignsubmission_file/a.cu", right}}));
  const std::string sheet =
      "Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant 1,Mira Novak,mn@example.edu,,10\n";
  write("right.csv", sheet);
  write("other.csv", edited(sheet, "Participant 1", "Participant 8"));
  CHECK_SAYS(refusal({"grade", "shift", "download.zip"}), "is for the task scale");
  CHECK_SAYS(refusal({"grade", "scale", "download.zip", "--sheet", "other.csv"}),
             "another assignment's worksheet");
  output({"grade", "scale", "download.zip", "--sheet", "right.csv"});
  CHECK_SAYS(refusal({"export", "scale", "--fill", "other.csv"}), "another assignment's worksheet");
  CHECK_SAYS(refusal({"export", "scale", "-o", "right.csv"}), "would be lost");
  CHECK_SAYS(refusal({"export", "scale", "--fill", "right.csv", "-o", "upload.xlsx"}),
             "keeps the sheet's own format");
  write("canvas.csv", "Student,ID,Section,Lab 1 scale (7)\n\"Novak, Mira\",4,A,\n");
  CHECK_SAYS(refusal({"export", "--fill", "canvas.csv"}), "cannot tell which column");
}

SLOW_TEST_CASE_FIXTURE(Classroom,
                       "export: points that need a GPU are refused until told and names stay text") {
  set_spec(Course::spec);
  write("class/=HYPERLINK(1,2).cu", careless);
  write("sheet.csv", "login,grade\n\"=HYPERLINK(1,2)\",\n");
  output({"grade", "scale", "class", "--backend", "sim"});
  CHECK_SAYS(refusal({"export", "scale", "--fill", "sheet.csv"}), "--pending skip");
  for (const auto& [how, cell] : {std::pair("skip", ""), {"zero", "70"}, {"rescale", "77.78"}})
    CHECK(output({"export", "scale", "--fill", "sheet.csv", "--pending", std::string(how)})
              .ends_with(fmt::format("\",{}\n", std::string(cell))));

  const Words csv = split(output({"export", "scale"}), '\n');
  CHECK(csv.at(0).starts_with("student,task,status,score,max,pending,bonus,attempt,graded_at,gpu,"));
  CHECK(csv.at(1).starts_with("\"'=HYPERLINK(1,2)\",scale,pending,70,100,10,0,1,"));
  CHECK(csv.at(1).ends_with(",60,0,10,"));

  output({"export", "-o", "grades.xlsx"});
  const Sources book = files_in_zip(read_file(path() / "grades.xlsx"));
  CHECK_SAYS(book.at("xl/workbook.xml"),
             "<sheet name=\"Summary\" sheetId=\"1\" r:id=\"rId1\"/><sheet name=\"scale\"");
  for (const char* name : {"xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"}) {
    CHECK_SAYS(book.at(name), "<t>=HYPERLINK(1,2)</t>");
    CHECK_SAYS(book.at(name), "<v>70</v>");
    CHECK_FALSE(contains(book.at(name), "<f>"));
  }
}

}  // namespace
}  // namespace warpgrade::testing
