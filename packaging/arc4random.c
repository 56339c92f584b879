// The one function of glibc 2.36 that libarchive calls. cmake/libarchive.cmake says why it is here.
#include <sodium.h>

void arc4random_buf(void* bytes, size_t count) {
  randombytes_buf(bytes, count);
}
