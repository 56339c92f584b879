// The folder through which work goes to a cluster's nodes and evidence comes back. Every file is published
// whole, so a job may die at any moment. Workers see nothing else of the gradebook.
#pragma once

#include "workflows/jobs.hpp"
#include "workflows/slurm/slurm.hpp"

namespace warpgrade {

enum class Stage : std::uint8_t { simulator, gpu };

struct Submitter {
  std::string user;
  SlurmClusters clusters = {""};
};

// Submissions go by the hash of their sources.
class Exchange {
 public:
  explicit Exchange(fs::path folder) : folder_(std::move(folder)) {}

  const fs::path& folder() const { return folder_; }

  // The hash of the task that it was opened for; empty if it is not open.
  std::string task_hash() const;
  // A fresh batch takes no evidence from before it.
  void open(const std::string& task_hash, bool fresh) const;
  bool is_fresh() const;
  void remove() const;

  bool has_input(const std::string& hash) const;
  void send(const std::string& hash, const JobInput& input) const;
  // With the evidence of the stage before, if that has any.
  JobInput receive(const std::string& hash, Stage stage) const;

  bool has_result(const std::string& hash, Stage stage) const;
  void put_result(const std::string& hash, Stage stage, const Evidence& evidence) const;
  Evidence result(const std::string& hash, Stage stage) const;
  // Once a result is in the gradebook, this gives what was said of it then: nothing, or a fault.
  std::optional<std::string> receipt(const std::string& hash, Stage stage) const;
  void put_receipt(const std::string& hash, Stage stage, const std::string& remark) const;

  // A round is one submission to the cluster. They count from 1.
  unsigned rounds() const;
  std::vector<std::string> list_of(unsigned round, Stage stage) const;
  void put_list(unsigned round, Stage stage, const std::vector<std::string>& hashes) const;
  void forget_rounds() const;
  // Where the latest round's jobs are. Before the first, nobody has any, on the default cluster.
  Submitter submitter() const;
  void put_submitter(const Submitter& submitter) const;
  // What the latest round asked of Slurm.
  std::string request() const;
  void put_request(const std::string& text) const;

  // What workers want staff to know.
  void put_note(const std::string& text) const;
  std::vector<std::string> notes() const;

 private:
  fs::path file(std::string_view kind, const std::string& name, Stage stage) const;

  fs::path folder_;
};

}  // namespace warpgrade
