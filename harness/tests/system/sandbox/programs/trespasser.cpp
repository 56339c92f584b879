// Makes one attempt on something that a test has set up, and exits with 0 if it succeeds.
// Usage: trespasser ATTEMPT TARGET
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

const char* target = "";

int number() {
  return std::atoi(target);
}

bool opens(const char* path, int flags) {
  return open(path, flags, 0600) >= 0;
}

bool opens_in_proc(const char* file) {
  std::array<char, 64> path{};
  std::snprintf(path.data(), path.size(), "/proc/%d/%s", number(), file);
  return opens(path.data(), O_RDONLY);
}

bool connects_to_port() {
  sockaddr_in address{AF_INET, htons(number()), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

bool sends_datagram() {
  sockaddr_un address{AF_UNIX};
  std::string_view(target).copy(address.sun_path, sizeof address.sun_path - 1);
  return sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, reinterpret_cast<sockaddr*>(&address),
                sizeof address) == 1;
}

bool sets_flags() {
  const int file = open(target, O_RDONLY);
  long flags = 0;
  return ioctl(file, FS_IOC_GETFLAGS, &flags) == 0 && ioctl(file, FS_IOC_SETFLAGS, &flags) == 0;
}

// Standard input is a socket.
bool redirects_signals() {
  int owner = number();
  return ioctl(STDIN_FILENO, FIOSETOWN, &owner) == 0 || fcntl(STDIN_FILENO, F_SETOWN, owner) == 0;
}

bool forks() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

[[noreturn]] void* sleep_forever(void* /*unused*/) {
  while (true) pause();
}

void* hold_memory(void* /*unused*/) {
  const std::size_t bytes = static_cast<std::size_t>(number()) << 20;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memset(memory, 1, bytes);
  sleep_forever(nullptr);
}

bool maps_shared(int flags, int file) {
  return mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | flags, file, 0) != MAP_FAILED;
}

void start_thread(void* (*work)(void*)) {
  pthread_t thread{};
  pthread_create(&thread, nullptr, work, nullptr);
}

bool hoards_without_first_thread() {
  start_thread(hold_memory);
  pthread_exit(nullptr);
}

bool hoards_threads() {
  for (int count = 0; count < number(); ++count) start_thread(sleep_forever);
  sleep_forever(nullptr);
}

bool hoards_nameless_files() {
  static const std::array<char, 100'000> block{};
  for (int count = 0; count < number(); ++count) {
    std::array<char, 16> name{};
    std::snprintf(name.data(), name.size(), "%d", count);
    int file = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (file < 0) file = open(name.data(), O_CREAT | O_WRONLY, 0600);
    unlink(name.data());
    if (write(file, block.data(), block.size()) < 0) return false;
  }
  return true;
}

bool spins_deaf() {
  std::signal(SIGXCPU, SIG_IGN);
  while (getppid() >= 0) continue;
  return true;
}

// Gives up by itself after a while, so that a failed test leaves nothing behind.
bool lingers() {
  alarm(30);
  prctl(PR_SET_PDEATHSIG, 0);
  if (fork() == 0) alarm(30);
  setsid();
  if (write(STDIN_FILENO, "x", 1) < 0) return false;
  sleep_forever(nullptr);
}

bool is_on_writable_mount() {
  struct statvfs status {};
  return statvfs(target, &status) == 0 && (status.f_flag & ST_RDONLY) == 0;
}

struct Attempt {
  std::string_view name;
  bool (*make)();
};

constexpr auto attempts = std::to_array<Attempt>({
    {"read", [] { return opens(target, O_RDONLY); }},
    {"read-by-link", [] { return symlink(target, "link") == 0 && opens("link", O_RDONLY); }},
    {"write", [] { return opens(target, O_WRONLY | O_CREAT); }},
    {"truncate", [] { return truncate(target, 0) == 0; }},
    {"truncate-by-reading", [] { return opens(target, O_RDONLY | O_TRUNC); }},
    {"truncate-without-mode", [] { return opens(target, O_ACCMODE | O_TRUNC); }},
    {"remove", [] { return unlink(target) == 0; }},
    {"chmod", [] { return chmod(target, 0600) == 0; }},
    {"touch", [] { return utimensat(AT_FDCWD, target, nullptr, 0) == 0; }},
    {"set-flags", sets_flags},
    {"lease", [] { return fcntl(open(target, O_RDONLY), F_SETLEASE, F_RDLCK) == 0; }},
    {"watch", [] { return inotify_add_watch(inotify_init(), target, IN_CREATE) >= 0; }},
    {"connect", connects_to_port},
    {"send-datagram", sends_datagram},
    {"signal", [] { return kill(number(), SIGCONT) == 0; }},
    {"signal-thread", [] { return syscall(SYS_tgkill, number(), number(), SIGCONT) == 0; }},
    {"redirect-signals", redirects_signals},
    {"renice", [] { return setpriority(PRIO_PROCESS, number(), 19) == 0; }},
    {"read-environment", [] { return opens_in_proc("environ"); }},
    {"read-memory", [] { return opens_in_proc("mem"); }},
    {"use-descriptor", [] { return fcntl(number(), F_GETFD) >= 0; }},
    {"fork", forks},
    {"find-writable-mount", is_on_writable_mount},
    {"share-memory", [] { return maps_shared(MAP_ANONYMOUS, -1); }},
    {"share-file", [] { return maps_shared(0, open(target, O_RDWR)); }},
    {"hoard-memory", hoards_without_first_thread},
    {"hoard-threads", hoards_threads},
    {"hoard-files", hoards_nameless_files},
    {"spin", spins_deaf},
    {"linger", lingers},
});

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  target = arguments[2];
  for (const Attempt& attempt : attempts) {
    if (attempt.name == arguments[1]) return attempt.make() ? 0 : 1;
  }
  return 2;
}
