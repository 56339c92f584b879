#include "authoring/program_archive.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/process.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string portability_warning(const fs::path& archive, std::string_view ubuntu) {
  const ProcessResult check = run_trusted({helper_program("check-symbols"), {archive, std::string(ubuntu)}});
  if (check.succeeded()) return "";
  if (check.standard_output.empty())
    throw GraderFault("cannot read the program's symbol versions: " + failure_text(check));
  const std::vector<std::string> needs = split(trim(check.standard_output), '\n');
  return fmt::format(
      "the packed warpgrade will not start on Ubuntu {}: {}{}. Make the kit with a released archive, or with "
      "one from './dev package'",
      ubuntu, needs.front(),
      needs.size() > 1 ? fmt::format(", and so on for {}", count_of(needs.size() - 1, "other file")) : "");
}

}  // namespace

ProgramArchive pack_program(std::string_view ubuntu) {
  const TempFolder scratch;
  const fs::path archive = scratch.path() / program_archive_name;
  const ProcessResult process = run_trusted({helper_program("bundle"), {archive}});
  if (!process.succeeded()) throw GraderFault("cannot pack warpgrade itself: " + failure_text(process));
  return {read_file(archive), portability_warning(archive, ubuntu)};
}

std::string prepare_host_script() {
  return read_file(helper_program("prepare-host"));
}

}  // namespace warpgrade
