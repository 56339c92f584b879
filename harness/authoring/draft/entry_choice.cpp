#include "authoring/draft/entry_choice.hpp"

#include <algorithm>

#include "judge/compile/units.hpp"
#include "system/text/encoding.hpp"
#include "task/course_files.hpp"

namespace warpgrade::draft {
namespace {

using Functions = std::vector<const Function*>;

Functions functions_in(const FileSet& files) {
  Functions functions;
  for (const Outline* file : files.outlines()) {
    for (const Function& function : file->functions) functions.push_back(&function);
  }
  return functions;
}

bool is_used_by(const Functions& callers, const Function& callee) {
  return std::ranges::any_of(callers, [&](const Function* caller) {
    return caller != &callee && mentions(caller->body, callee.name);
  });
}

bool reaches_kernel(const Function& function, const FileSet& solution, int depth = 0) {
  constexpr int deepest = 4;
  return function.is_kernel || mentions(function.body, "<<<") ||
         (depth < deepest && std::ranges::any_of(calls_in(function.body), [&](const Call& call) {
            const Function* callee = solution.function(call.callee);
            return callee != nullptr && callee != &function && reaches_kernel(*callee, solution, depth + 1);
          }));
}

bool reads_input(const Function& main) {
  const auto has = [&](const std::string& word) { return mentions(main.body, word); };
  return std::ranges::any_of(main.parameters, has) ||
         std::ranges::any_of(Tokens{"scanf", "cin", "fopen", "ifstream", "fread"}, has);
}

// The solution's own `main` is set aside only if students were given it, or if it takes no input to vary.
Functions entries_beside_main(const Assignment& assignment, const Function& main) {
  const Function* given = assignment.starter.function("main");
  if (given != nullptr ? given->body != main.body : reads_input(main)) return {};
  Functions entries = functions_in(assignment.solution);
  std::erase_if(entries, [&](const Function* function) {
    return !is_used_by({&main}, *function) || !reaches_kernel(*function, assignment.solution);
  });
  // Where the host function that launches it is given too, students write the kernel alone.
  const Function* launcher =
      entries.size() == 1 ? assignment.starter.function(entries.front()->name) : nullptr;
  if (launcher == nullptr || launcher->is_kernel || launcher->body != entries.front()->body) return entries;
  entries = functions_in(assignment.solution);
  std::erase_if(entries, [](const Function* function) { return !function->is_kernel; });
  return entries;
}

Functions entries_without_main(const Assignment& assignment) {
  const Functions own = functions_in(assignment.solution);
  const Functions course = functions_in(assignment.course);
  const bool has_driver = assignment.course.function("main") != nullptr;
  Functions entries = own;
  std::erase_if(entries, [&](const Function* function) {
    if (!function->is_external) return true;
    return has_driver ? !is_used_by(course, *function)
                      : is_used_by(own, *function) || !reaches_kernel(*function, assignment.solution);
  });
  return entries;
}

void add_included(const std::string& content, const Sources& course, Sources& used) {
  for (const Include& include : includes_of(decode_text(content))) {
    const std::string wanted = "/" + fs::path(include.name).filename().string();
    for (const auto& [name, text] : course) {
      if (("/" + name).ends_with(wanted) && used.emplace(name, text).second) add_included(text, course, used);
    }
  }
}

}  // namespace

const Function* choose_entry(const Assignment& assignment) {
  const Function* main = assignment.solution.function("main");
  const Functions entries =
      main != nullptr ? entries_beside_main(assignment, *main) : entries_without_main(assignment);
  return entries.size() == 1 && entries.front()->is_plain && !entries.front()->parameters.empty()
             ? entries.front()
             : nullptr;
}

std::vector<const Outline*> all_outlines(const Assignment& assignment) {
  std::vector<const Outline*> files = assignment.solution.outlines();
  std::ranges::copy(assignment.course.outlines(), std::back_inserter(files));
  return files;
}

std::optional<CallSite> find_call_site(const Assignment& assignment, const Function& entry) {
  const std::vector<const Outline*> files = all_outlines(assignment);
  for (const Outline* file : files) {
    for (const Function& caller : file->functions) {
      for (Call& call : calls_in(caller.body)) {
        if (call.callee != entry.name || (entry.is_kernel && call.launch.size() < 2)) continue;
        std::vector<const Outline*> nearest_first = files;
        nearest_first.insert(nearest_first.begin(), file);
        return CallSite(std::move(call), entry, caller, std::move(nearest_first));
      }
    }
  }
  return std::nullopt;
}

Sources files_that_solution_uses(const Assignment& assignment) {
  Sources used;
  for (const auto& file : assignment.solution.files) add_included(file.second, assignment.course.files, used);
  const Functions callers = functions_in(assignment.solution);
  for (const auto& [name, code] : assignment.course.code) {
    if (!is_compiled_file(name) || code.function("main") != nullptr ||
        std::ranges::none_of(code.functions,
                             [&](const Function& callee) { return is_used_by(callers, callee); }))
      continue;
    add_included(used[name] = assignment.course.files.at(name), assignment.course.files, used);
  }
  return used;
}

}  // namespace warpgrade::draft
