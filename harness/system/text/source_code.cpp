#include "system/text/source_code.hpp"

#include <algorithm>

namespace warpgrade {

std::string without_comments(std::string_view code) {
  std::string bare;
  while (!code.empty()) {
    std::size_t length = 1;
    if (code.starts_with("//")) {
      length = code.find('\n');
      bare += ' ';
    } else if (code.starts_with("/*")) {
      length = std::min(code.find("*/", 2), code.size()) + 2;
      bare += ' ';
    } else if (code.starts_with("'\"'")) {
      bare += code.substr(0, length = 3);
    } else if (code.front() == '"') {
      while (length < code.size() && code[length] != '"' && code[length] != '\n')
        length += code[length] == '\\' ? 2 : 1;
      bare += code.substr(0, ++length);
    } else {
      bare += code.front();
    }
    code.remove_prefix(std::min(length, code.size()));
  }
  return bare;
}

}  // namespace warpgrade
