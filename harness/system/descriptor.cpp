#include "system/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "system/errors.hpp"

namespace warpgrade {

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_fault("create a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw system_fault("create a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor make_memory_file(std::size_t size) {
  Descriptor file(memfd_create("warpgrade", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw system_fault("create shared memory");
  }
  return file;
}

Descriptor make_memory_file(std::string_view content) {
  Descriptor file = make_memory_file(content.size());
  if (!write_exactly(file.get(), content.data(), content.size()) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw system_fault("fill shared memory");
  }
  return file;
}

bool read_exactly(int descriptor, void* data, std::size_t size) {
  auto* next = static_cast<char*>(data);
  while (size > 0) {
    const ssize_t count = read(descriptor, next, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    next += count;
    size -= count;
  }
  return true;
}

bool write_exactly(int descriptor, const void* data, std::size_t size) {
  const auto* next = static_cast<const char*>(data);
  while (size > 0) {
    // A peer that has died must not take this process with it through SIGPIPE.
    ssize_t count = send(descriptor, next, size, MSG_NOSIGNAL);
    if (count < 0 && errno == ENOTSOCK) count = write(descriptor, next, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    next += count;
    size -= count;
  }
  return true;
}

bool wait_readable(int descriptor, double seconds) {
  pollfd watched{descriptor, POLLIN, 0};
  const int milliseconds = static_cast<int>(std::clamp(seconds * 1000, 0.0, 2e9));
  int ready = 0;
  do {
    ready = poll(&watched, 1, milliseconds);
  } while (ready < 0 && errno == EINTR);
  return ready != 0;
}

}  // namespace warpgrade
