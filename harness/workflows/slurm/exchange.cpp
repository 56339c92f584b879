#include "workflows/slurm/exchange.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "evidence/json.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

fs::path Exchange::file(std::string_view kind, const std::string& name, Stage stage) const {
  return folder_ / kind / (name + (stage == Stage::gpu ? ".gpu" : ".sim"));
}

std::string Exchange::task_hash() const {
  return read_file_if_present(folder_ / "task").value_or("");
}

void Exchange::open(const std::string& task_hash, bool fresh) const {
  remove();
  if (fresh) publish_file(folder_ / "fresh", "");
  publish_file(folder_ / "task", task_hash);
}

bool Exchange::is_fresh() const {
  return fs::exists(folder_ / "fresh");
}

void Exchange::remove() const {
  // On a network file system, a log that is still open cannot go yet.
  std::error_code ignored;
  fs::remove(folder_ / "task");
  fs::remove_all(folder_, ignored);
}

bool Exchange::has_input(const std::string& hash) const {
  return fs::exists(folder_ / "inputs" / hash);
}

// CBOR, unlike JSON, keeps any bytes.
void Exchange::send(const std::string& hash, const JobInput& input) const {
  std::string bytes;
  Json::to_cbor(
      {{"sources", input.sources}, {"earlier", input.earlier ? encode_evidence(*input.earlier) : ""}}, bytes);
  publish_file(folder_ / "inputs" / hash, bytes);
}

JobInput Exchange::receive(const std::string& hash, Stage stage) const {
  const Json stored = Json::from_cbor(read_file(folder_ / "inputs" / hash));
  JobInput input{stored.at("sources").get<Sources>()};
  if (const auto earlier = stored.at("earlier").get<std::string>(); !earlier.empty())
    input.earlier = decode_evidence(earlier);
  if (stage == Stage::gpu && has_result(hash, Stage::simulator))
    input.earlier = result(hash, Stage::simulator);
  return input;
}

bool Exchange::has_result(const std::string& hash, Stage stage) const {
  return fs::exists(file("results", hash, stage));
}

void Exchange::put_result(const std::string& hash, Stage stage, const Evidence& evidence) const {
  // A job that outlives its batch must not write into the next one.
  if (evidence.provenance.task_hash == task_hash())
    publish_file(file("results", hash, stage), encode_evidence(evidence));
}

Evidence Exchange::result(const std::string& hash, Stage stage) const {
  return decode_evidence(read_file(file("results", hash, stage)));
}

std::optional<std::string> Exchange::receipt(const std::string& hash, Stage stage) const {
  return read_file_if_present(file("receipts", hash, stage));
}

void Exchange::put_receipt(const std::string& hash, Stage stage, const std::string& remark) const {
  publish_file(file("receipts", hash, stage), remark);
}

unsigned Exchange::rounds() const {
  unsigned count = 0;
  while (fs::exists(file("rounds", std::to_string(count + 1), Stage::gpu))) ++count;
  return count;
}

std::vector<std::string> Exchange::list_of(unsigned round, Stage stage) const {
  std::vector<std::string> hashes = split(read_file(file("rounds", std::to_string(round), stage)), '\n');
  std::erase(hashes, "");
  return hashes;
}

void Exchange::put_list(unsigned round, Stage stage, const std::vector<std::string>& hashes) const {
  publish_file(file("rounds", std::to_string(round), stage), fmt::format("{}", fmt::join(hashes, "\n")));
}

void Exchange::forget_rounds() const {
  fs::remove_all(folder_ / "rounds");
}

Submitter Exchange::submitter() const {
  const std::optional<std::string> text = read_file_if_present(folder_ / "submitter");
  if (!text) return {};
  const Json stored = Json::parse(*text);
  return {stored.at("user"), stored.at("clusters").get<SlurmClusters>()};
}

void Exchange::put_submitter(const Submitter& submitter) const {
  publish_file(folder_ / "submitter",
               json_text({{"user", submitter.user}, {"clusters", submitter.clusters}}));
}

std::string Exchange::request() const {
  return read_file_if_present(folder_ / "request").value_or("");
}

void Exchange::put_request(const std::string& text) const {
  publish_file(folder_ / "request", text);
}

void Exchange::put_note(const std::string& text) const {
  publish_file(folder_ / "notes" / Digest("note 1").add("text", text).hex(), text);
}

std::vector<std::string> Exchange::notes() const {
  std::vector<std::string> texts;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder_ / "notes", error))
    texts.push_back(read_file(entry.path()));
  return texts;
}

}  // namespace warpgrade
