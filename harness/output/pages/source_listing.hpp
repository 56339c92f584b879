// Lists a submission's files on the student's page, with findings and costs on their lines.
#pragma once

#include <optional>

#include "evidence/counters.hpp"
#include "evidence/finding.hpp"
#include "evidence/notebook_cells.hpp"
#include "output/pages/view.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Where on a student's page the finding at this index of the result is: at its line, if that is listed. A
// staff page can link to it without reading the sources.
std::string finding_anchor(std::size_t index);

class SourceListing {
 public:
  explicit SourceListing(const Sources& sources);

  bool lists(const Place& place) const { return line_at(place).has_value(); }
  // The texts `place` ("matmul.cu:15") and `anchor`. Each is empty where the line is unknown or not listed.
  PageTexts link_to(const Place& place) const;
  // The same for a line of a source file, which may have come out of a notebook.
  PageTexts link_to_source(const std::string& file, int line) const;

  // Shows the place's note under its line, and makes `anchor` lead there.
  void annotate(const Place& place, FindingKind kind, Severity severity, const std::string& anchor = "");
  void add_costs(const Profile& profile);
  // Their times then lead the lines' costs.
  void add_times(const Estimate& estimate);

  std::vector<PageView> files() const;

 private:
  struct Line {
    std::size_t file = 0;
    int number = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 that it objects to is the compiler's own
    auto operator<=>(const Line&) const = default;
    std::string anchor() const;
  };
  struct File {
    std::string name;
    std::vector<std::string> lines;
  };
  struct Annotations {
    Severity worst = Severity::note;
    std::vector<PageView> notes;
    std::vector<PageView> anchors;
  };

  std::optional<Line> line_at(const Place& found_at) const;
  int shown_number(Line line) const;
  std::string label_of(const Place& place) const;
  PageView line_view(Line line) const;

  std::vector<NotebookCell> cells_;
  std::vector<File> files_;
  std::map<Line, Annotations> annotations_;
  std::map<Line, Counters> costs_;
  double most_instructions_ = 0;
  std::map<Line, double> times_;
  double most_ms_ = 0;
};

}  // namespace warpgrade
