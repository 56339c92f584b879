// The files of one upload on their way to becoming a submission's sources. Each step of the selection takes
// files out or renames them, and says why.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// Something in a download that is not graded, or not as it came.
struct Remark {
  std::string path;
  std::string text;
  bool needs_settling = false;  // somebody's work may be ungraded because of it
};

// Many files of one top folder that are left out for one reason get a single remark.
std::vector<Remark> with_repeats_counted(const std::vector<Remark>& remarks);

struct SubmissionRules {
  std::string entry_name;            // of the function that exactly one file should define
  std::vector<std::string> skipped;  // paths, or their endings, that staff leave out
  std::vector<std::string> submit;   // the only files that are taken; empty for all
  Sources course_files;              // that are built with each submission
  bool can_skip = true;              // whether advice may name --skip

  // Those whose content matters although they may be no sources: `submit`, and the course's build scripts.
  std::vector<std::string> names_to_read() const;
};

// What a task takes from an upload.
SubmissionRules rules_of(const Task& task);

struct UploadedFile {
  std::string name;  // within the submission; several files may have the same
  std::string content;
  std::string origin;       // its path as the user sees it, through archives and notebooks
  std::int64_t upload = 0;  // the platform's number for it, which grows with time
  std::string problem;      // why it cannot be used, which matters only if it is wanted
  bool is_from_notebook = false;
};

struct Upload {
  std::vector<UploadedFile> files;
  std::vector<Remark> remarks;
  std::vector<std::string> problems;  // each keeps it from being graded until somebody leaves a file out
  std::string lack;                   // why there is nothing to grade, if that is so
  std::vector<UploadedFile> broken_notebooks;
  std::vector<Finding> replaced_files;  // left out although the student has changed them

  void leave_out(const UploadedFile& file, std::string_view why);
  // The same, but a changed copy of one of the course's files is named as that.
  void leave_out_unwanted(const UploadedFile& file, std::string_view why, const SubmissionRules& rules);
  void refuse(const UploadedFile& file, const SubmissionRules& rules);
  // `what` the two have in common, as in "both define main".
  void refuse_either(const UploadedFile& first, const UploadedFile& second, std::string_view what,
                     const SubmissionRules& rules);
};

// Whether they are the same but for coming out of a notebook.
bool have_same_text(const UploadedFile& first, const UploadedFile& second);

// In lower case. A platform or a browser makes "util-1.h", "util-UUID.h" or "util (1).h" of a second
// "util.h", and Windows "util.h.txt".
std::string name_before_upload(const std::string& name);

// The one of `skipped` that names the path or a folder above it, or null.
const std::string* skip_for(const std::string& path, const std::vector<std::string>& skipped);

inline constexpr std::string_view skipped_remark = "left out, as --skip names it";

// "a, b, c and 12 more".
std::string first_few(const std::vector<std::string>& texts, std::string_view separator = ", ");

}  // namespace warpgrade
