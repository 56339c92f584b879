// A whole program's answer: what it has printed, less the lines that the task ignores, and its output files.
#pragma once

#include "system/sandbox/sandbox.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {

struct ProgramAnswer {
  std::string printed;
  Sources files;  // a file that the program has not written is absent
};

// Kits store answers. Without output files, the answer is the printed text itself.
std::string encode_answer(const ProgramShape& shape, ProgramAnswer answer);
ProgramAnswer decode_answer(const ProgramShape& shape, std::string_view text);

// Standard output. Where a line is expected, standard error follows, since drivers print verdicts on both.
std::string printed_answer(const ProgramShape& shape, const ProcessResult& process);

// Each with its line break, if it has one.
std::vector<std::string_view> lines_in(std::string_view text);
std::string without_ignored_lines(const ProgramShape& shape, std::string_view text);
// How many lines match the one that the task expects.
std::size_t expected_lines(const ProgramShape& shape, std::string_view printed);

// A file that is not text has no words or numbers to compare, whatever the task says.
bool is_compared_as_bytes(const ProgramShape& shape, std::string_view file);

// The first line of one answer that another does not have in its place, made printable. Empty if there is
// none.
std::string first_changed_line(const ProgramShape& shape, std::string_view answer, std::string_view other);

// Throws InputError unless the reference's answer is one that a submission can be held to: it has every
// output file and the expected line.
void require_complete_answer(const ProgramShape& shape, const Task& task, const Case& test_case,
                             std::string_view answer);

}  // namespace warpgrade
