#include "system/sandbox/filter.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <tuple>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

// The kernel reads most arguments as 32 bits, so a rule must ignore the upper half too.
constexpr scmp_datum_t low_half = 0xFFFFFFFF;

class FilterBuilder {
 public:
  FilterBuilder() : context_(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
    if (!context_) throw GraderFault("cannot create a seccomp filter");
    // The kernel runs a new filter once for every system call there is, which a search tree makes cheap.
    constexpr unsigned as_search_tree = 2;
    seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_OPTIMIZE, as_search_tree);
  }

  void deny(const char* call, std::initializer_list<scmp_arg_cmp> conditions = {}, int error = EPERM) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number < 0) return;  // this architecture has no such call
    deny(number, conditions, error);
  }

  void deny(int number, std::initializer_list<scmp_arg_cmp> conditions, int error) {
    if (seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), number, conditions.size(),
                               conditions.begin()) != 0) {
      throw GraderFault("cannot add a seccomp rule for system call " + std::to_string(number));
    }
  }

  void deny_all(std::initializer_list<const char*> calls) {
    for (const char* call : calls) deny(call);
  }

  // Where the bits of an argument that `mask` selects have this value.
  void deny_if(const char* call, unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
    deny(call, {{argument, SCMP_CMP_MASKED_EQ, mask, value}});
  }

  void deny_opening_with(scmp_datum_t mask, scmp_datum_t flags) {
    deny_if("open", 1, mask, flags);
    deny_if("openat", 2, mask, flags);
  }

  std::vector<sock_filter> program() const {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    if (!file || seccomp_export_bpf(context_.get(), file.get()) != 0 || lseek(file.get(), 0, SEEK_SET) != 0) {
      throw GraderFault("cannot export the seccomp filter");
    }
    const std::string bytes = read_all(file.get());
    std::vector<sock_filter> instructions(bytes.size() / sizeof(sock_filter));
    std::memcpy(instructions.data(), bytes.data(), bytes.size());
    return instructions;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
};

void deny_system_access(FilterBuilder& filter) {
  filter.deny_all({"ptrace",
                   "process_vm_readv",
                   "process_vm_writev",
                   "pidfd_getfd",
                   "pidfd_send_signal",
                   "process_madvise",
                   "mount",
                   "umount2",
                   "pivot_root",
                   "chroot",
                   "fsopen",
                   "fsmount",
                   "fspick",
                   "move_mount",
                   "open_tree",
                   "mount_setattr",
                   "open_by_handle_at",
                   "unshare",
                   "setns",
                   "setsid",
                   "setpgid",
                   "bpf",
                   "perf_event_open",
                   "userfaultfd",
                   "io_uring_setup",
                   "keyctl",
                   "add_key",
                   "request_key",
                   "init_module",
                   "finit_module",
                   "delete_module",
                   "kexec_load",
                   "kexec_file_load",
                   "reboot",
                   "swapon",
                   "swapoff",
                   "acct",
                   "syslog",
                   "settimeofday",
                   "clock_settime",
                   "clock_adjtime",
                   "adjtimex",
                   "sethostname",
                   "setdomainname",
                   "iopl",
                   "ioperm",
                   "quotactl",
                   "fanotify_init",
                   "fallocate",
                   "shmget",
                   "shmat",
                   "shmctl",
                   "msgget",
                   "msgsnd",
                   "msgrcv",
                   "msgctl",
                   "semget",
                   "semop",
                   "semctl",
                   "mq_open",
                   "mq_unlink"});
  for (const scmp_datum_t request : {TIOCSTI, TIOCLINUX}) filter.deny_if("ioctl", 1, low_half, request);
  // A filter cannot read this call's flags.
  filter.deny("openat2", {}, ENOSYS);
  // Calls newer than the oldest supported libseccomp have one number on all architectures.
  constexpr int first_newer_call = 452;  // fchmodat2
  constexpr int end_of_newer_calls = 480;
  for (int number = first_newer_call; number < end_of_newer_calls; ++number) filter.deny(number, {}, ENOSYS);
}

// A file's owner may do these without being able to write it, and root owns the system's files and devices.
void deny_owners_rights(FilterBuilder& filter, bool ignores_file_modes) {
  filter.deny_all({"chown", "fchown", "lchown", "fchownat", "setxattr", "lsetxattr", "fsetxattr",
                   "removexattr", "lremovexattr", "fremovexattr"});
  // With an error of 0 the call is still not made.
  for (const char* call : {"utime", "utimes", "futimesat", "utimensat", "chmod", "fchmod", "fchmodat"})
    filter.deny(call, {}, ignores_file_modes ? 0 : EPERM);
  // A lease stalls everyone else who opens the file.
  filter.deny_if("fcntl", 1, low_half, F_SETLEASE);
  // A request's second byte names its family. These are the file systems' own.
  constexpr scmp_datum_t btrfs_family = 0x94;
  for (const scmp_datum_t family : {scmp_datum_t{'f'}, scmp_datum_t{'v'}, scmp_datum_t{'X'}, btrfs_family})
    filter.deny_if("ioctl", 1, 0xFF00, family << 8);
}

// A file that is open but has no name would take disk that the supervisor cannot count.
void deny_nameless_files(FilterBuilder& filter, bool uses_gpu) {
  // A program that clears the way for a socket, as a GPU's driver may, expects no other error than this.
  for (const char* call : {"unlink", "unlinkat"}) filter.deny(call, {}, uses_gpu ? ENOENT : EPERM);
  filter.deny_all({"rename", "renameat", "renameat2"});
  filter.deny_opening_with(O_TMPFILE, O_TMPFILE);
}

void deny_new_processes(FilterBuilder& filter, bool starts_processes) {
  // A filter cannot read clone3's flags. This error makes the C library fall back to clone.
  filter.deny("clone3", {}, ENOSYS);
  if (starts_processes) {
    filter.deny("clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER}});
  } else {
    filter.deny("clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0}});
    filter.deny_all({"fork", "vfork"});
  }
}

// What namespaces would have walled off, and Landlock does not.
void deny_reach_outside(FilterBuilder& filter) {
  for (const char* call : {"kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"}) {
    filter.deny(call, {{0, SCMP_CMP_NE, own_process_placeholder, 0}});
  }
  for (const char* call :
       {"prlimit64", "sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"}) {
    filter.deny(call, {{0, SCMP_CMP_NE, 0, 0}});
  }
  // The owner of a descriptor is sent a signal for its events.
  for (const scmp_datum_t request : {F_SETOWN, F_SETOWN_EX}) filter.deny_if("fcntl", 1, low_half, request);
  for (const scmp_datum_t request : {FIOSETOWN, SIOCSPGRP}) filter.deny_if("ioctl", 1, low_half, request);
  filter.deny_all({"tkill", "setpriority", "ioprio_set", "truncate", "inotify_add_watch"});
  // The first ABI lets a file be emptied by opening it for reading, or for neither reading nor writing.
  filter.deny_opening_with(O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
  filter.deny_opening_with(O_ACCMODE, O_ACCMODE);
  // A datagram reaches any local socket without a connection.
  constexpr scmp_datum_t type_bits = 0xF;
  for (const char* call : {"socket", "socketpair"}) {
    for (const scmp_datum_t type : {SOCK_DGRAM, SOCK_RAW}) filter.deny_if(call, 1, type_bits, type);
  }
}

std::vector<sock_filter> assemble_filter(bool has_namespaces, bool uses_gpu, bool starts_processes,
                                         bool ignores_file_modes) {
  FilterBuilder filter;
  deny_system_access(filter);
  deny_owners_rights(filter, ignores_file_modes);
  deny_new_processes(filter, starts_processes);
  if (!starts_processes) deny_nameless_files(filter, uses_gpu);
  if (!has_namespaces) deny_reach_outside(filter);
  if (uses_gpu) {
    // NVIDIA's driver listens on a local socket, and fails if it cannot.
    filter.deny("socket", {{0, SCMP_CMP_NE, AF_UNIX, 0}});
  } else {
    filter.deny_all({"socket", "socketpair", "memfd_create"});
    // Shared memory stays filled after most of it is unmapped, and can then be counted no more.
    constexpr scmp_datum_t shared_memory = MAP_SHARED | MAP_ANONYMOUS;
    filter.deny("mmap", {{3, SCMP_CMP_MASKED_EQ, shared_memory, shared_memory}}, ENOMEM);
  }
  filter.deny("connect", {}, ECONNREFUSED);
  filter.deny("memfd_secret", {}, ENOSYS);
  return filter.program();
}

}  // namespace

std::vector<sock_filter> build_filter(Isolation isolation, const Command& command) {
  // Assembling one costs as much as starting the sandbox.
  static std::mutex mutex;
  static std::map<std::tuple<bool, bool, bool, bool>, std::vector<sock_filter>> known;
  const std::tuple kind{isolation == Isolation::bubblewrap, command.uses_gpu, command.starts_processes,
                        command.ignores_file_modes};
  const std::scoped_lock lock(mutex);
  std::vector<sock_filter>& filter = known[kind];
  if (filter.empty()) filter = std::apply(assemble_filter, kind);
  return filter;
}

}  // namespace warpgrade
