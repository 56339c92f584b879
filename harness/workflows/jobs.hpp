// The work of grading a class: one job for each distinct set of sources, however many students share it.
#pragma once

#include "course/gradebook/gradebook.hpp"

namespace warpgrade {

struct GradingJob {
  std::string source_hash;
  std::string name;  // of its first student
  std::vector<AttemptId> attempts;
};

// For every attempt at the task that can be graded.
std::vector<GradingJob> jobs_for(Gradebook& gradebook, const std::string& task);

// What a job starts from.
struct JobInput {
  Sources sources;
  std::optional<Evidence> earlier;
};

// Where a batch's jobs come from and where their evidence goes. Both are called from several threads.
struct JobPorts {
  std::function<JobInput(const GradingJob&)> input;
  std::function<void(const GradingJob&, const Evidence&)> finished;
};

// Takes jobs to their evidence: on this machine's sandbox, or in a test without a compiler.
using Examiner = std::function<void(const Task&, const std::vector<GradingJob>&, const JobPorts&)>;

// As Assessor::assess.
using Assess = std::function<Evidence(const Sources&, std::optional<Evidence> earlier, unsigned threads)>;

// A job that a wall clock has stopped is finished only after a second try, with nothing else running.
void run_jobs(const Assess& assess, const std::vector<GradingJob>& jobs, const JobPorts& ports,
              unsigned threads);

// Throws InputError if the task is released.
void refuse_if_released(Gradebook& gradebook, const std::string& task);

// Stores the result for each of the job's attempts. The grader's own failure never replaces an earlier
// result, and is returned as a sentence.
std::optional<std::string> store_result(Gradebook& gradebook, const Task& task, const GradingJob& job,
                                        const Evidence& evidence);

}  // namespace warpgrade
