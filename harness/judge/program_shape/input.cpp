#include "judge/program_shape/input.hpp"

#include "judge/program_shape/program_answer.hpp"
#include "system/untrusted_files.hpp"
#include "task/course_files.hpp"

namespace warpgrade {

ProgramFolder::ProgramFolder(const ProgramShape& shape, const Task& task, const Case& test_case)
    : shape_(shape) {
  ProgramInput input = expand_input(task, test_case);
  const auto give = [&](const std::string& name, const std::string& content) {
    write_file(path() / name, content);
    bytes_given_ += content.size();
  };
  for (const auto& [name, content] : task.support) {
    if (!is_source_file(name) && !input.files.contains(name)) give(name, content);
  }
  for (const auto& [name, content] : input.files) give(name, content);
  for (const std::string& name : shape.outputs) fs::create_directories((path() / name).parent_path());
  arguments_ = std::move(input.arguments);
  standard_input_ = make_memory_file(input.standard_input);
}

void ProgramFolder::give_input(Command& command) const {
  command.scratch = path();
  command.arguments.insert(command.arguments.end(), arguments_.begin(), arguments_.end());
  command.standard_input = standard_input_.get();
  command.limits.disk_bytes += bytes_given_;
}

void ProgramFolder::take_answer(Execution& execution) const {
  const ProcessResult& process = execution.process;
  ProgramAnswer answer{printed_answer(shape_, process)};
  if (!process.succeeded()) {
    Finding ending = explain_ending(process, false);
    // A driver that rejects an answer often says so with its exit status too. That is no crash.
    const bool is_rejection = process.ending == Ending::exited && shape_.expected_line &&
                              expected_lines(shape_, answer.printed) == 0;
    if (!is_rejection) return execution.findings.push_back(std::move(ending));
  }
  for (const std::string& name : shape_.outputs) {
    const std::optional<std::string> content = read_left_file(path(), name);
    if (content)
      answer.files[name] =
          is_compared_as_bytes(shape_, *content) ? *content : without_ignored_lines(shape_, *content);
  }
  execution.answer = encode_answer(shape_, std::move(answer));
}

}  // namespace warpgrade
