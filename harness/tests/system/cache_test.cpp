#include "system/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "system/locks.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

void write_used_at(const fs::path& file, std::time_t written, std::time_t read) {
  write_file(file, std::string(1000, 'x'));
  const std::array<timespec, 2> times = {{{read, 0}, {written, 0}}};
  REQUIRE(utimensat(AT_FDCWD, file.c_str(), times.data(), 0) == 0);
}

TEST_CASE("cache: the least recently used entries go first and go whole") {
  const TempFolder cache;
  const fs::path& root = cache.path();
  write_used_at(root / "builds/old.so", 100, 100);
  write_used_at(root / "builds/old.json", 100, 150);
  write_used_at(root / "builds/read.so", 50, 50);
  write_used_at(root / "builds/read.json", 50, 400);
  write_used_at(root / "previews/folder/inner", 200, 200);
  write_used_at(root / "answers/new", 300, 300);

  CHECK(trim_cache(root, 6000) == 6000);
  CHECK(trim_cache(root, 5999) == 4000);
  CHECK_FALSE(fs::exists(root / "builds/old.so"));
  CHECK_FALSE(fs::exists(root / "builds/old.json"));
  CHECK(trim_cache(root, 2500) == 2000);
  CHECK_FALSE(fs::exists(root / "previews/folder"));
  CHECK(fs::exists(root / "builds/read.so"));
}

SLOW_TEST_CASE("cache limit: a command trims the cache unless another process is using it") {
  const Course course;
  const fs::path root = course.path() / "cache/warpgrade";
  const auto check = [&](const std::string& limit) {
    return course.run({"check", "scale", "reference/scale.cu", "--backend", "sim"},
                      {"XDG_CACHE_HOME=" + root.parent_path().string(), "WARPGRADE_CACHE_SIZE=" + limit});
  };
  write_file(root / "builds/large.so", std::string(3'000'000, 'x'));
  CHECK(check("0").succeeded());
  CHECK(fs::exists(root / "builds/large.so"));
  {
    const SharedLock other(root / "in-use");
    CHECK(check("2M").succeeded());
    CHECK(fs::exists(root / "builds/large.so"));
  }
  CHECK(check("2 mb").succeeded());
  CHECK_FALSE(fs::exists(root / "builds/large.so"));
  CHECK_FALSE(fs::is_empty(root / "checks"));

  for (const char* wrong : {"plenty", "-1", "5 parsecs"}) {
    const ProcessResult refused = check(wrong);
    CHECK(refused.code == 2);
    CHECK_SAYS(refused.standard_error, "WARPGRADE_CACHE_SIZE is");
  }
}

}  // namespace
}  // namespace warpgrade::testing
