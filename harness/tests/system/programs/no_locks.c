// Preloaded, it makes locks fail on every path that holds "lustre", as they do on a mount without them.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuses(int descriptor) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  if (readlink(link, path, sizeof path - 1) < 0 || strstr(path, "lustre") == NULL) return 0;
  errno = ENOSYS;
  return 1;
}

int flock(int descriptor, int operation) {
  return refuses(descriptor) ? -1 : syscall(SYS_flock, descriptor, operation);
}

int fcntl64(int descriptor, int command, ...) {
  va_list list;
  va_start(list, command);
  void* argument = va_arg(list, void*);
  va_end(list);
  const int locks = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
  return locks && refuses(descriptor) ? -1 : syscall(SYS_fcntl, descriptor, command, argument);
}
