// Source positions, as small numbers that fit in an instruction or a shadow cell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evidence/finding.hpp"

namespace warpgrade::sim {

using LocationId = std::uint16_t;
inline constexpr LocationId unknown_location = 0;
inline constexpr LocationId last_location = 0x7FFF;

// Code that NVIDIA wrote. It relies on the hardware in ways that a student's code may not.
enum class Library : std::uint8_t { none, cooperative_groups, cub, thrust };

struct Location {
  // The student's lines only: the innermost first, then the calls that led to it.
  std::vector<Place> frames;
  Library library = Library::none;
  // The line of the course's files that those calls led to, if there is one. Where no line of the student's
  // is among the callers, it is the only frame.
  std::optional<Place> course_line;

  bool is_course_only() const { return course_line && frames.front() == *course_line; }
};

class Locations {
 public:
  Locations(std::string source_root, std::map<std::string, std::string> sources,
            std::map<std::string, std::string> course_files = {});

  // `stack` holds paths as the compiler recorded them, the innermost first.
  LocationId intern(const std::vector<Place>& stack);
  const Location& operator[](LocationId id) const { return locations_[id]; }
  std::size_t size() const { return locations_.size(); }
  bool in_library(LocationId id) const { return locations_[id].library != Library::none; }

  // Sets the finding's file and line, and relates the calls that led there.
  void place(Finding& finding, LocationId id) const;
  void relate(Finding& finding, LocationId id, std::string note) const;
  // "mm.cu:14", or "an unknown line".
  std::string text(LocationId id) const;
  // The source line itself, or nothing.
  std::string source_line(LocationId id) const;

 private:
  std::string source_root_;
  std::map<std::string, std::string> sources_;
  std::map<std::string, std::string> course_files_;
  std::vector<Location> locations_{1};
  std::map<std::string, LocationId> ids_;
};

}  // namespace warpgrade::sim
