// What the platforms' own downloads and sheets say beside the grade, and what must not be lost of it.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct PlatformFiles : Classroom {
  PlatformFiles() { write("course.yaml", policy); }

  // Everybody hands in the right answer. Returns what `grade` says beside its table.
  std::string grade_entries(const Words& names, const std::string& sheet = "", Words more = {}) const {
    Sources files;
    for (const std::string& name : names) files[name] = right;
    write("download.zip", zip_of(files));
    more.insert(more.begin(), {"grade", "scale", "download.zip"});
    if (!sheet.empty()) write("sheet.csv", sheet);
    if (!sheet.empty()) more.insert(more.end(), {"--sheet", "sheet.csv"});
    const ProcessResult result = run(more);
    REQUIRE_MESSAGE(result.code == 0, result.standard_error);
    return result.standard_error;
  }

  ProcessResult fill(const std::string& sheet, Words more = {}) const {
    write("filled.csv", sheet);
    more.insert(more.begin(), {"export", "scale", "--fill", "filled.csv"});
    return run(more);
  }

  const std::string policy =
      "time_zone: Europe/Rome\nlate: {per_day: 10%}\ntasks:\n  scale: {deadline: 2026-03-02 23:59}\n";
  const std::string canvas_head =
      "Student,ID,SIS Login ID,Section,Scale (71)\n    Points Possible,,,,20.00\n";
  const std::string canvas_pair = canvas_head + "\"Quill, Ada\",4801,aquill,A,\n\"Tarn, Bo\",4802,btarn,A,\n";
};

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "moodle: extensions and own due dates count and a draft is named") {
  const auto row = [](const char* who, const char* status, int due) {
    return fmt::format(
        "Participant {},\"{}\",\"{} March 2026, 11:59 PM\",,100.00,\"Thursday, 5 March 2026, 9:00 PM\"\n",
        who, status, due);
  };
  const std::string sheet =
      "Identifier,Full name,Status,Due date,Grade,Maximum Grade,Last modified (submission)\n" +
      row("1,Ada", "Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM", 2) +
      row("2,Bo", "Submitted for grading", 6) + row("3,Cy", "Draft (not submitted)", 2);
  const Words entries = {"Ada_1_assignsubmission_file/a.cu", "Bo_2_assignsubmission_file/a.cu",
                         "Cy_3_assignsubmission_file/a.cu"};
  const std::string said = grade_entries(entries, sheet);
  CHECK_SAYS(said, "Moodle gives Ada until 2026-03-06 23:59; it is entered as an extension");
  CHECK_SAYS(said, "the work of Cy as a draft");
  CHECK(marks() == "Ada 100 graded; Bo 100 graded; Cy 70 graded");
  output({"adjust", "scale", "Bo", "--extend", "2 days", "--why", "agreed"});
  CHECK_SAYS(grade_entries(entries, edited(sheet, "\"6 March", "\"7 March")),
             "staff's extension (2 days) holds");
  CHECK(marks() == "Ada 100 graded; Bo 90 graded; Cy 70 graded");
  CHECK(Json::parse(output({"show", "scale", "Ada", "--json"}))["adjustments"].size() == 1);
  write("sheet.csv", edited(sheet, "Friday, 6 March 2026", "6/3/2026"));
  CHECK_SAYS(refusal({"grade", "scale", "download.zip", "--sheet", "sheet.csv"}),
             "sheet.csv:2: in the status");
}

TEST_CASE_FIXTURE(PlatformFiles, "moodle: groups reach their members and feedback has the groups' ids") {
  const std::string sheet =
      "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 32,Ada,Bits & Bobs,,10\nParticipant "
      "33,Bo,Bits & Bobs,,10\n"
      "Participant 34,Cy,Default group,,10\nParticipant 35,Di,Owls,,10\n";
  grade_entries({"Bits amp; Bobs_31_assignsubmission_file/a.cu", "Default group_assignsubmission_file/a.cu",
                 "Owls_32_assignsubmission_file/a.cu"},
                sheet);
  CHECK(marks() == "Ada 100 graded; Bo 100 graded; Cy 100 graded; Di 100 graded");
  CHECK_SAYS(run({"report", "scale", "--moodle-zip", "feedback.zip"}).standard_error, "Cy");
  const Sources pages = files_in_zip(read_file(path() / "feedback.zip"));
  REQUIRE(pages.size() == 2);
  CHECK(pages.begin()->first == "Bits & Bobs_31_assignsubmission_file_/feedback.html");
  CHECK(pages.rbegin()->first == "Owls_32_assignsubmission_file_/feedback.html");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "moodle: worksheets in other languages and one with a scale") {
  const std::string portuguese =
      "Identificador,Nome completo,Nota,Nota m\u00e1xima,\u00daltima modifica\u00e7\u00e3o (envio)\n"
      "Participante501,Ada Quill,,\"10,00\",\"quinta-feira, 5 mar. 2026, 21:00\"\n";
  grade_entries({"Ada Quill_501_assignsubmission_file/a.cu"}, portuguese);
  CHECK(fill(portuguese).standard_output == edited(portuguese, "Quill,,", "Quill,7,"));
  const std::string french =
      "Identifiant,Nom complet,Note,Note maximale,La note peut \u00eatre modifi\u00e9e\nParticipant501,Ada "
      "Quill,,10,Oui\n";
  CHECK(fill(french).standard_output == edited(french, "Quill,,", "Quill,7,"));
  const std::string italian =
      "Identificativo,Nome completo,Valutazione,Valutazione massima,La valutazione pu\u00f2 essere cambiata\n"
      "Partecipante501,Ada Quill,,10,No\n";
  for (const std::string& locked : {italian, edited(french, "Oui", "Non")}) {
    const ProcessResult result = fill(locked);
    CHECK(result.standard_output == locked);
    CHECK_SAYS(result.standard_error, "locked in the platform: Ada Quill");
  }
  const ProcessResult scale =
      fill("Identifier,Full name,Grade,Scale\nParticipant 501,Ada Quill,,\"Fail\nPass\"\n");
  CHECK(scale.code == 2);
  CHECK_SAYS(scale.standard_error, "graded on a scale");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "canvas: the sheet's other forms and its exemptions") {
  grade_entries({"quillada_4801_990001_a.cu", "volecy_4803_990002_a.cu"});
  const std::string exempt = edited(canvas_pair, "btarn,A,", "btarn,A,EX") +
                             "\"Vole, Cy\",4803,cv,A,EX\n\"Wren, Di\",4804,dw,A,N/A\n";
  const ProcessResult kept = fill(exempt, {"--missing", "zero"});
  CHECK(kept.standard_output == edited(exempt, "aquill,A,", "aquill,A,20"));
  CHECK_SAYS(kept.standard_error, "Tarn, Bo (EX); Vole, Cy (EX); Wren, Di (N/A)");
  const std::string split_names =
      "LastName,FirstName,ID,Section,Scale (71)\n,,,,Manual Posting\n    Points "
      "Possible,,,,20.00\nQuill,Ada,4801,A,\nStudent,Test,4899,A,\n";
  CHECK(fill(split_names, {"--missing", "zero"}).standard_output ==
        edited(split_names, "4801,A,", "4801,A,20"));
  CHECK(fill("Scale (71),Section,ID,Student\n20.00,,,Points Possible\n,A,4801,\"Quill, Ada\"\n")
            .standard_output.ends_with("\n20,A,4801,\"Quill, Ada\"\n"));
  const std::string no_maximum = edited(canvas_pair, "    Points Possible,,,,20.00\n", "");
  CHECK_SAYS(fill(no_maximum).standard_error, "give the assignment's maximum with --out-of");
  CHECK_SAYS(fill(no_maximum, {"--out-of", "5"}).standard_output, "aquill,A,5\n");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "canvas: a task that the sheet exempts from counts in no total") {
  const Words download = {"quillada_4801_990001_a.cu", "tarnbo_4802_990002_a.cu"};
  const std::string sheet =
      "Student,ID,SIS Login ID,Section,Scale (71),Total (72)\n    Points Possible,,,,20.00,10\n"
      "\"Quill, Ada\",4801,aquill,A,,\n\"Tarn, Bo\",4802,btarn,A,EX,\n";
  grade_entries(download);
  CHECK_SAYS(fill(sheet).standard_error, "'warpgrade adjust scale \"tarnbo\" --excuse");
  const ProcessResult total = run({"export", "--fill", "filled.csv"});
  CHECK(total.code == 2);
  CHECK(total.standard_output == edited(sheet, "aquill,A,,", "aquill,A,,10"));

  CHECK_SAYS(grade_entries(download, sheet), "it is entered as an excuse");
  CHECK_SAYS(marks(), "excused");
  CHECK_FALSE(contains(fill(sheet).standard_error, "still counts"));
  CHECK_FALSE(contains(grade_entries(download, sheet), "excuse"));
  // Another assignment's column excuses nobody.
  const std::string other = edited(edited(sheet, "Scale", "Essay"), "aquill,A,", "aquill,A,EX");
  CHECK_FALSE(contains(grade_entries(download, other), "excuse"));
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "canvas: a named download continues an anonymous one") {
  const Words anonymous = {"anon_aB3xZ_990001_a.cu", "anon_Qr7Tk_990002_a.cu"};
  grade_entries(anonymous);
  CHECK_SAYS(fill(canvas_pair).standard_error, "the download was anonymous");
  output({"adjust", "scale", "Participant aB3xZ", "--add", "-10", "--why", "style"});
  grade_entries({"quillada_4801_990001_a.cu", "tarnbo_4802_990002_a.cu"});
  grade_entries(anonymous);
  CHECK(marks() == "quillada 90 graded; tarnbo 100 graded");
  CHECK_SAYS(fill(canvas_pair).standard_output, "aquill,A,18\n");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "canvas: a group's file is noticed and counts for its members") {
  const Words download = {"larks_4801_990001_a.cu"};
  grade_entries(download);
  CHECK_SAYS(fill(canvas_pair).standard_error, "'larks' is not the name of user 4801");
  CHECK_SAYS(grade_entries(download, canvas_pair), "'larks' is not the name of user 4801, Quill, Ada");
  write("groups.csv", "name,canvas_user_id,group_name\n\"Quill, Ada\",4801,Larks\n\"Tarn, Bo\",4802,Larks\n");
  output({"roster", "groups.csv", "--column", "team=group_name"});
  CHECK_FALSE(contains(grade_entries(download), "is not the name"));
  CHECK(fill(canvas_pair).standard_output == replace_all(canvas_pair, ",A,\n", ",A,20\n"));
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "fill: only the rows of changed marks are uploaded again") {
  grade_entries({"quillada_4801_990001_a.cu", "tarnbo_4802_990002_a.cu"});
  output({"release", "scale"});
  output({"adjust", "scale", "4802", "--add", "-5", "--why", "appeal"});
  const ProcessResult result = fill(replace_all(canvas_pair, "\n", "\r\n"), {"--changed"});
  CHECK(result.standard_output == replace_all(canvas_head + "\"Tarn, Bo\",4802,btarn,A,19\n", "\n", "\r\n"));
  CHECK_SAYS(result.standard_error, "download it again");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles, "platforms: Blackboard in French and Brightspace with logins") {
  grade_entries(
      {"TP 2_aquill_Tentative_2026-03-05-21-00-00_a.cu", "TP 2_btarn_Tentative_2026-03-01-21-00-00_a.cu"});
  CHECK(marks() == "aquill 70 graded; btarn 100 graded");
  fs::remove(path() / "gradebook.db");
  grade_entries(
      {"5101-880 - aquill Ada Quill - Mar 1, 2026 926 PM/a.cu",
       "5102-880 - btarn Bo Tarn - Mar 3, 2026 1005 AM/a.cu"},
      "OrgDefinedId,Username,Last Name,First Name\n#0071,#aquill,Quill,Ada\n#0072,#btarn,Tarn,Bo\n");
  CHECK(marks() == "Ada Quill 100 graded; Bo Tarn 90 graded");
}

SLOW_TEST_CASE_FIXTURE(PlatformFiles,
                       "times: staff's own lists with a colon in a length and a column of remarks") {
  write("course.yaml", "grace: 0:15\n" + policy);
  write("times.csv", "student,time\nada,2026-03-03 00:05\nbo,2026-03-03 00:40\n");
  grade_entries({"ada.cu", "bo.cu"}, "", {"--times", "times.csv"});
  CHECK(marks() == "ada 100 graded; bo 90 graded");
  write("adjust.csv", "student,extend,why,Remarks\nbo,00:30,outage,asked by mail\n");
  output({"adjust", "scale", "--from", "adjust.csv"});
  CHECK(marks() == "ada 100 graded; bo 100 graded");
  write("adjust.csv", "student,why,Bonus\nbo,neat,5\n");
  CHECK_SAYS(refusal({"adjust", "scale", "--from", "adjust.csv"}), "there is no column 'Bonus'");
  write("times.csv", "student,submitted,at\nada,2026-03-03,18:05\n");
  CHECK_SAYS(refusal({"grade", "scale", "download.zip", "--times", "times.csv"}), "are in two columns");
}

}  // namespace
}  // namespace warpgrade::testing
