#include "system/sandbox/view.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/sandbox/gpu_devices.hpp"

namespace warpgrade {
namespace {

// Rights that the oldest supported kernel headers lack.
constexpr std::uint64_t right_to_refer = 1ULL << 13;
constexpr std::uint64_t right_to_truncate = 1ULL << 14;
constexpr std::uint64_t first_abi_rights = right_to_refer - 1;
constexpr std::uint64_t rights_to_read =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t rights_on_files = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                          LANDLOCK_ACCESS_FS_WRITE_FILE | right_to_truncate;

void add_existing(std::vector<fs::path>& list, std::initializer_list<fs::path> paths) {
  std::error_code error;
  for (const fs::path& path : paths) {
    if (fs::exists(path, error)) list.push_back(path);
  }
}

void add_gpu(View& view) {
  add_existing(view.system, {"/sys"});
  view.devices = gpu_device_nodes();
}

fs::path find_bubblewrap() {
  // The system's own may have rights that the bundled copy lacks.
  if (const auto found = find_on_path("bwrap")) return *found;
  if (fs::exists(helper_folder() / "bwrap")) return helper_folder() / "bwrap";
  throw GraderFault("bubblewrap (bwrap) is not installed");
}

class Ruleset {
 public:
  explicit Ruleset(std::uint64_t handled) : handled_(handled) {
    file_ = Descriptor(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled_, sizeof handled_, 0)));
    if (!file_) throw system_fault("create a Landlock ruleset");
  }

  void allow(const fs::path& path, std::uint64_t rights) {
    const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!target) return;  // what this process cannot reach, the sandbox does not need
    if (!fs::is_directory(path)) rights &= rights_on_files;
    const landlock_path_beneath_attr rule{rights & handled_, target.get()};
    if (syscall(SYS_landlock_add_rule, file_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
      throw system_fault("add a Landlock rule for " + path.string());
    }
  }

  // Landlock can only grant, so a folder that holds a secret is granted entry by entry.
  void allow_around(const fs::path& path, const std::vector<fs::path>& secrets) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error ||
        std::ranges::any_of(secrets, [&](const fs::path& secret) { return is_within(real, secret); }))
      return;
    if (std::ranges::none_of(secrets, [&](const fs::path& secret) { return is_within(secret, real); })) {
      allow(real, rights_to_read);
      return;
    }
    for (const auto& entry : fs::directory_iterator(real, error)) {
      if (!entry.is_symlink()) allow_around(entry.path(), secrets);
    }
  }

  Descriptor release() { return std::move(file_); }

 private:
  std::uint64_t handled_;
  Descriptor file_;
};

}  // namespace

View view_for(const Confinement& confinement, const Command& command) {
  View view{.scratch = command.scratch, .uses_gpu = command.uses_gpu};
  add_existing(view.system, {"/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"});
  if (command.uses_gpu) add_gpu(view);
  add_existing(view.readable, {helper_folder()});
  for (const fs::path& path : command.readable) {
    if (fs::is_directory(path)) {
      view.system.push_back(path);
    } else {
      view.readable.push_back(path);
    }
  }
  for (const fs::path& given : confinement.secrets) {
    std::error_code error;
    const fs::path secret = fs::canonical(given, error);
    const auto inside = [&](const fs::path& folder) { return is_within(secret, folder) && secret != folder; };
    if (!error && std::ranges::any_of(view.system, inside)) view.secrets.push_back(secret);
  }
  // A toolkit may be installed inside the course or the home folder.
  for (const fs::path& folder : view.system) {
    const auto holds = [&](const fs::path& secret) { return is_within(folder, secret); };
    if (std::ranges::any_of(view.secrets, holds)) view.readable.push_back(folder);
  }
  return view;
}

std::vector<std::string> bubblewrap_arguments(const View& view, int filter) {
  static const fs::path program = find_bubblewrap();
  std::vector<std::string> arguments = {program,
                                        "--unshare-all",
                                        "--die-with-parent",
                                        "--cap-drop",
                                        "ALL",
                                        "--seccomp",
                                        std::to_string(filter),
                                        "--proc",
                                        "/proc",
                                        "--dev",
                                        "/dev"};
  const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
  for (const fs::path& path : view.system) {
    if (fs::is_symlink(path) && path.parent_path() == "/") {
      add({"--symlink", fs::read_symlink(path), path});
    } else {
      add({"--ro-bind", path, path});
    }
  }
  std::vector<fs::path> covers;
  for (const fs::path& secret : view.secrets) {
    if (std::ranges::any_of(covers, [&](const fs::path& cover) { return is_within(secret, cover); }))
      continue;
    if (fs::is_directory(secret)) {
      std::erase_if(covers, [&](const fs::path& cover) { return is_within(cover, secret); });
      covers.push_back(secret);
      add({"--tmpfs", secret});
    } else {
      add({"--ro-bind", "/dev/null", secret});
    }
  }
  for (const fs::path& path : view.readable) add({"--ro-bind", path, path});
  for (const fs::path& device : view.devices) add({"--dev-bind", device, device});
  // It reads the same, but cannot be mapped as shared memory.
  if (!view.uses_gpu) add({"--dev-bind", "/dev/full", "/dev/zero"});
  if (!view.scratch.empty()) add({"--bind", view.scratch, view.scratch, "--chdir", view.scratch});
  // Root needs no capability to change the kernel's settings there. NVIDIA's driver writes its threads'
  // names.
  if (view.uses_gpu) {
    add({"--ro-bind", "/proc/sys", "/proc/sys"});
  } else {
    add({"--remount-ro", "/proc"});
  }
  // What bubblewrap creates lives in memory, where no limit would count what is written to it.
  for (const fs::path& cover : covers) add({"--remount-ro", cover});
  add({"--remount-ro", "/dev", "--remount-ro", "/", "--"});
  return arguments;
}

std::uint64_t landlock_rights(Isolation isolation) {
  if (isolation == Isolation::landlock_1) return first_abi_rights;
  const long abi = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return first_abi_rights | (abi >= 2 ? right_to_refer : 0) | (abi >= 3 ? right_to_truncate : 0);
}

void allow_own_threads(int ruleset, std::uint64_t rights) {
  // It stays open until exec, and the rule then keeps the folder's inode alive.
  const landlock_path_beneath_attr rule{
      LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | (rights & right_to_truncate),
      open("/proc/self/task", O_PATH | O_CLOEXEC)};
  syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

Descriptor landlock_ruleset(const View& view, std::uint64_t rights) {
  Ruleset rules(rights);
  for (const fs::path& path : view.system) rules.allow_around(path, view.secrets);
  for (const fs::path& path : view.readable) rules.allow(path, rights_to_read);
  for (const char* device : {"/dev/null", "/dev/random", "/dev/urandom"})
    rules.allow(device, rights_on_files);
  // Opened for writing, it can be mapped as shared memory.
  rules.allow("/dev/zero", view.uses_gpu ? rights_on_files : LANDLOCK_ACCESS_FS_READ_FILE);
  for (const fs::path& device : view.devices) rules.allow(device, rights_on_files);
  // Landlock itself keeps other processes' memory, descriptors and environment out of reach there.
  if (view.uses_gpu) rules.allow("/proc", rights_to_read);
  if (!view.scratch.empty()) {
    rules.allow(view.scratch, ~std::uint64_t{LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK});
  }
  return rules.release();
}

}  // namespace warpgrade
