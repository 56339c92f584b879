#include "simulator/ptx/fat_binary.hpp"

#include <cstring>

#include "simulator/ptx/syntax.hpp"

namespace warpgrade::ptx {
namespace {

struct EntryHeader {
  static constexpr std::uint16_t ptx_kind = 1;
  static constexpr std::uint16_t cubin_kind = 2;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t body_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t unused;
};

// Takes a header and its body off the front of `bytes`.
template <typename Header>
std::string_view take_record(std::string_view& bytes, Header& header) {
  if (bytes.size() < sizeof header) throw Unsupported("a fat binary that is cut short");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.header_bytes < sizeof header || header.header_bytes > bytes.size() ||
      header.body_bytes > bytes.size() - header.header_bytes) {
    throw Unsupported("a fat binary with impossible sizes");
  }
  const std::string_view body = bytes.substr(header.header_bytes, header.body_bytes);
  bytes.remove_prefix(header.header_bytes + header.body_bytes);
  return body;
}

struct FatBinaryEntry {
  std::uint16_t kind = 0;
  std::uint32_t architecture = 0;
  std::string_view body;
};

std::vector<FatBinaryEntry> uncompressed_entries(std::string_view bytes) {
  constexpr std::size_t architecture_offset = 28;
  std::vector<FatBinaryEntry> found;
  while (!bytes.empty()) {
    FatBinaryHeader header{};
    std::string_view entries = take_record(bytes, header);
    if (header.magic != FatBinaryHeader::expected_magic)
      throw Unsupported("device code that is not a fat binary");
    while (!entries.empty()) {
      const char* start = entries.data();
      EntryHeader entry{};
      const std::string_view body = take_record(entries, entry);
      std::uint32_t architecture = 0;
      if (entry.header_bytes >= architecture_offset + sizeof architecture)
        std::memcpy(&architecture, start + architecture_offset, sizeof architecture);
      if (entry.compressed_bytes == 0) found.push_back({entry.kind, architecture, body});
    }
  }
  return found;
}

}  // namespace

std::vector<std::string_view> extract_ptx(std::string_view bytes) {
  std::vector<std::string_view> texts;
  for (const FatBinaryEntry& entry : uncompressed_entries(bytes)) {
    if (entry.kind == EntryHeader::ptx_kind) texts.push_back(entry.body.substr(0, entry.body.find('\0')));
  }
  return texts;
}

Cubin extract_cubin(std::string_view bytes) {
  Cubin newest;
  for (const FatBinaryEntry& entry : uncompressed_entries(bytes)) {
    if (entry.kind == EntryHeader::cubin_kind && entry.architecture > newest.architecture)
      newest = {entry.body, entry.architecture};
  }
  return newest;
}

}  // namespace warpgrade::ptx
