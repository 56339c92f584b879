#include "authoring/make_kit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "authoring/program_archive.hpp"
#include "authoring/templates.hpp"
#include "evidence/notebook_cells.hpp"
#include "judge/cases/layout.hpp"
#include "judge/estimate/card_description.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/notebook.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

bool compares_with_reference(const Task& task, const Case& test_case) {
  return std::ranges::any_of(task.rubric, [&](const Criterion& criterion) {
    const auto* rule = std::get_if<RuleTest>(&criterion.test);
    return rule != nullptr && std::ranges::count(rule->cases, test_case.name) > 0 &&
           std::ranges::any_of(rule->conditions, [](const Formula& formula) {
             return contains(formula.text(), reference_prefix);
           });
  });
}

ExpectedResult result_for_kit(const KitMaker& maker, const Case& test_case) {
  constexpr std::size_t largest_fallback_answer = 1 << 20;
  const Task& task = maker.task;
  const bool keeps_answer = !test_case.fallback || entry_of(task) == nullptr ||
                            lay_out(task, test_case).answer_bytes() <= largest_fallback_answer;
  const bool keeps_counters = compares_with_reference(task, test_case);
  if (!keeps_answer && !keeps_counters) return {};
  const SimulatorBackend::Expected& expected = maker.assessor.expected_for(test_case);
  if (!expected.obstacles.empty()) {
    throw InputError(fmt::format("a kit is judged on the simulator, which cannot run case '{}'{}",
                                 test_case.name, list_findings(expected.obstacles)));
  }
  // The counters would describe the reference's design. Whether it does more than copy gives nothing away.
  Counters disclosed;
  disclosed[Counter::computing_launches] = std::min(1.0, expected.counters[Counter::computing_launches]);
  return {keeps_answer ? expected.answer : std::nullopt, keeps_counters ? expected.counters : disclosed};
}

// One number for each card says nothing of how the reference works.
std::map<std::string, double> reference_estimates(const KitMaker& maker, const Case& test_case) {
  std::map<std::string, double> by_card;
  for (const std::string& card : card_names())
    by_card[card] = maker.assessor.estimator().reference_ms(test_case, card);
  return by_card;
}

// Such files are large, and the course may not want to hand them out.
bool has_data_files(const Task& task, const Case& test_case) {
  const auto* program = std::get_if<ProgramShape>(&task.shape->form);
  const ProgramInput* input = program != nullptr ? &program->inputs.at(test_case.name) : nullptr;
  return (input != nullptr && (!input->data.empty() || input->input_data)) ||
         std::ranges::any_of(task.buffers, [&](const Buffer& buffer) {
           const Fill* fill = fill_of(buffer, test_case);
           return fill != nullptr && fill->file_values != nullptr;
         });
}

std::string without_spaces(std::string_view bytes) {
  std::string text = without_cell_markers(decode_text_file(bytes));
  std::erase_if(text, [](char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; });
  return text;
}

// Students may be given some of the reference's files, but not all.
void refuse_solution(const Task& task, Sources files) {
  for (auto& [name, content] : files) {
    if (!is_notebook_name(name)) continue;
    for (const CellFile& file : files_in_notebook(name, content))
      content += without_cell_markers(file.content);
  }
  std::string holder;
  for (const auto& [name, content] : task.reference) {
    const std::string solution = without_spaces(content);
    const auto found = std::ranges::find_if(files, [&](const auto& file) {
      return !contains(file.first, program_archive_name) && contains(without_spaces(file.second), solution);
    });
    if (found == files.end()) return;
    holder = found->first;
  }
  throw InputError(fmt::format("{} holds the reference, so students must not get it", holder));
}

}  // namespace

Sources make_kit(const KitMaker& maker, const KitSpecPlan& plan, Sources files) {
  const Task& task = maker.task;
  if (task.kit) throw InputError("this is a kit already; name the task that it was made from");
  for (const auto& [name, content] : kit_spec_files(task, plan)) add_kit_file(name, content, files);
  Kit kit{task.name, WARPGRADE_VERSION, maker.toolkit.version};
  for (const auto& [name, content] : files) kit.files[name] = text_digest(content);
  std::vector<const Case*> cases;
  for (const Case& test_case : task.cases) {
    if (plan.withheld.contains(test_case.name)) continue;
    cases.push_back(&test_case);
    if (test_case.timed) {
      kit.reference_estimates[test_case.name];
    } else {
      kit.expected[test_case.name];
    }
    if (test_case.hidden) kit.secret_seed = task.secret_seed;
  }
  if (kit.expected.empty())
    throw InputError("every case is hidden or timed, so a kit would have nothing to run");
  run_in_parallel(cases.size(), maker.threads, [&](std::size_t index) {
    const Case& test_case = *cases[index];
    if (test_case.timed) {
      kit.reference_estimates.at(test_case.name) = reference_estimates(maker, test_case);
    } else {
      kit.expected.at(test_case.name) = result_for_kit(maker, test_case);
    }
  });
  files.merge(encode_kit(kit));
  return files;
}

KitSpecPlan plan_for_students(const Task& task) {
  KitSpecPlan plan;
  for (const Case& test_case : task.cases) {
    if (test_case.hidden || (test_case.timed && has_data_files(task, test_case)))
      plan.withheld.insert(test_case.name);
  }
  return plan;
}

Sources make_student_kit(const KitMaker& maker, Sources files) {
  const Task& task = maker.task;
  files["HOWTO.md"].insert(0, from_template("HOWTO.md", template_values(maker)));
  files["colab.ipynb"] = from_template("colab.ipynb", template_values(maker));
  if (const auto statement = read_file_if_present(task.folder / "README.md")) files["README.md"] = *statement;
  files = make_kit(maker, plan_for_students(task), std::move(files));
  refuse_solution(task, files);
  return files;
}

std::map<std::string, std::string> template_values(const KitMaker& maker) {
  const Task& task = maker.task;
  const auto* program = std::get_if<ProgramShape>(&task.shape->form);
  std::string setup = maker.toolkit.release();
  if (program != nullptr && contains(program->build, "cmake")) setup += " cmake";
  if (contains(line_of(task.checker, 1), "python") || task.checker_name.ends_with(".py")) setup += " python3";
  for (const std::string library : {"cublas", "curand", "cufft", "nvtx"}) {
    const auto mentions_it = [&](const auto& file) { return contains(file.second, library); };
    if (std::ranges::any_of(task.reference, mentions_it) || std::ranges::any_of(task.support, mentions_it) ||
        std::ranges::any_of(task.headers, mentions_it))
      setup += " " + library;
  }
  return {{"cuda", maker.toolkit.release()}, {"setup", setup}, {"version", WARPGRADE_VERSION}};
}

}  // namespace warpgrade
