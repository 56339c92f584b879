#include "judge/compile/course_objects.hpp"

#include <fmt/format.h>

#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/untrusted_files.hpp"

namespace warpgrade {

std::optional<CourseObject> course_object(const Toolkit& toolkit, const Confinement& confinement,
                                          const BuildRequest& request, const std::string& source,
                                          bool relocatable) {
  BuildRequest alone = request;
  alone.sources.clear();
  const fs::path file = cache_folder("course-objects") / Digest(build_key(toolkit, confinement, alone))
                                                             .add("source", source)
                                                             .add("relocatable", fmt::to_string(relocatable))
                                                             .hex();
  const FileLock lock(file.string() + ".lock");
  // An empty file records that the source does not compile alone.
  const std::optional<std::string> packed = read_file_if_present(file);
  std::optional<Sources> parts = packed ? unpack_files(*packed) : std::nullopt;
  if (!parts) {
    const TempFolder scratch;
    parts.emplace();
    if (auto made = compile_alone(scratch.path(), toolkit, confinement, alone, source, relocatable)) {
      parts = {{"code", std::move(made->code)}, {"log", made->log}, {"root", made->root}};
      if (made->relocatable) (*parts)["relocatable"];
    }
    publish_file(file, pack_files(*parts));
  }
  if (!parts->contains("code")) return std::nullopt;
  return CourseObject{(*parts)["code"], (*parts)["log"], (*parts)["root"], parts->contains("relocatable")};
}

}  // namespace warpgrade
