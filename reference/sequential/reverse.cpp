// Reverses an array in place on one CPU core.
#include <algorithm>

void reverse_array(int* data, int n) {
  std::reverse(data, data + n);
}
