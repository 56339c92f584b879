#include "judge/answers/checker.hpp"

#include <cstring>

#include <fmt/format.h>

#include "judge/cases/inputs.hpp"
#include "judge/program_shape/program_answer.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"
#include "task/course_files.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

struct CheckerInput {
  std::string input;
  std::string expected;
  std::string actual;
  Sources files;  // beside it, in its folder
};

// The name and then every number of every element, on one line.
std::string values_line(std::string_view name, const DataType& type, const void* elements,
                        std::size_t count) {
  std::string line(name);
  for (std::size_t index = 0; index < count; ++index) {
    const char* element = static_cast<const char*>(elements) + index * type.bytes;
    for (const Field& field : type.fields) {
      with_type(field.scalar, [&]<typename T>(T value) {
        std::memcpy(&value, element + field.offset, sizeof value);
        line += field.format == NumberFormat::native ? fmt::format(" {}", +value)
                                                     : fmt::format(" {}", field.read(element));
      });
    }
  }
  return line + "\n";
}

CheckerInput input_for_checker(const EntryShape& /*shape*/, const Task& task, const Case& test_case,
                               std::string_view expected, std::string_view actual, unsigned variant) {
  const CaseLayout layout = lay_out(task, test_case);
  std::vector<std::byte> data(layout.call.data_bytes);
  CaseInputs(task, test_case).write(data, variant);
  CheckerInput texts;
  for (const auto& [name, value] : test_case.sizes) texts.input += fmt::format("{} {}\n", name, value);
  for (const Argument& argument : layout.call.arguments) {
    const auto buffer = std::ranges::find(task.buffers, argument.name, &Buffer::name);
    if (!argument.filled || buffer == task.buffers.end()) continue;
    texts.input += values_line(argument.name, buffer->type, data.data() + argument.offset,
                               element_count(*buffer, test_case));
  }
  for (const Output& output : layout.outputs) {
    const std::string name = output.buffer == nullptr ? "return" : output.buffer->name;
    texts.expected += values_line(name, output.type, expected.data() + output.offset, output.count);
    texts.actual += values_line(name, output.type, actual.data() + output.offset, output.count);
  }
  return texts;
}

CheckerInput input_for_checker(const ProgramShape& shape, const Task& task, const Case& test_case,
                               std::string_view expected, std::string_view actual, unsigned /*variant*/) {
  ProgramInput input = expand_input(task, test_case);
  ProgramAnswer right = decode_answer(shape, expected);
  ProgramAnswer given = decode_answer(shape, actual);
  CheckerInput texts{std::move(input.standard_input), std::move(right.printed), std::move(given.printed)};
  for (const auto& [name, content] : task.support) {
    if (!is_source_file(name)) input.files.emplace(name, content);
  }
  for (const auto& [folder, files] :
       {std::pair{"case/", &input.files}, {"reference/", &right.files}, {"submission/", &given.files}}) {
    for (auto& [name, content] : *files) texts.files[folder + name] = std::move(content);
  }
  texts.files["arguments"] = fmt::format("{}\n", fmt::join(input.arguments, "\n"));
  return texts;
}

// A kit's archive keeps no modes, and a script saved on Windows would ask for "python3\r".
std::vector<std::string> install_checker(const Task& task, const fs::path& folder) {
  const fs::path program = folder / "checker" / task.checker_name;
  if (task.checker.starts_with("\177ELF")) {
    write_program(program, task.checker);
    return {"/usr/bin/env", program};
  }
  const std::string script = replace_all(decode_text_file(task.checker), "\r\n", "\n");
  write_program(program, script);
  if (script.starts_with("#!")) return {"/usr/bin/env", program};
  return {"/usr/bin/env", task.checker_name.ends_with(".py") ? "python3" : "sh", program};
}

std::string feedback_in(const fs::path& folder, const char* name) {
  constexpr std::size_t most_bytes = 2000;
  const std::string text = read_left_file(folder, fs::path("feedback") / name).value_or("");
  return printable(trim(std::string_view(text).substr(0, most_bytes)));
}

}  // namespace

CheckerVerdict run_checker(const Confinement& confinement, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual, unsigned variant) {
  constexpr int right_status = 42;
  constexpr int wrong_status = 43;
  CheckerInput texts = visit_shape(task, [&](const auto& shape) {
    return input_for_checker(shape, task, test_case, expected, actual, variant);
  });
  const TempFolder scratch;
  const fs::path& folder = scratch.path();
  Command command{.arguments = install_checker(task, folder),
                  .environment = {"PATH=/usr/local/bin:/usr/bin:/bin", "PYTHONUTF8=1"},
                  .scratch = folder,
                  .starts_processes = true,
                  .limits = {.wall_seconds = 120, .idle_seconds = 5, .cpu_seconds = 20}};
  texts.files["input"] = std::move(texts.input);
  texts.files["answer"] = std::move(texts.expected);
  for (const auto& [name, content] : texts.files) {
    write_file(folder / name, content);
    command.limits.disk_bytes += content.size();
  }
  fs::create_directory(folder / "feedback");
  command.arguments.insert(command.arguments.end(),
                           {folder / "input", folder / "answer", folder / "feedback/"});
  const Descriptor output = make_memory_file(texts.actual);
  command.standard_input = output.get();
  const ProcessResult result = run_sandboxed(confinement, std::move(command));

  CheckerVerdict verdict{.notes = feedback_in(folder, "judgemessage.txt")};
  const int status = result.ending == Ending::exited ? result.code : -1;
  if (status == wrong_status) {
    const std::string message = feedback_in(folder, "teammessage.txt");
    verdict.finding = {FindingKind::wrong_answer,
                       "the task's checker rejects the answer" + (message.empty() ? "" : ": " + message)};
  } else if (status != right_status) {
    // What it has printed may quote the expected answer, so only staff see that.
    const std::string_view errors = trim(result.standard_error);
    constexpr std::size_t most_shown = 1000;
    if (!verdict.notes.empty() && !errors.empty()) verdict.notes += "\n";
    verdict.notes += printable(errors.substr(errors.size() - std::min(errors.size(), most_shown)));
    verdict.finding = {FindingKind::grader_fault,
                       fmt::format("the task's checker {} {}; it must exit with 42 (right) or 43 (wrong)",
                                   task.checker_name, describe_ending(result)),
                       "This is not the submission's fault. Tell the course's staff."};
  }
  return verdict;
}

}  // namespace warpgrade
