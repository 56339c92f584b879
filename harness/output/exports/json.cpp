// Marks as JSON. The fields are a contract: more may be added, and none may change.
#include "output/exports/json.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "judge/scoring/result_json.hpp"
#include "output/exports/formats.hpp"
#include "output/terminal/changes.hpp"
#include "output/terminal/wording.hpp"

namespace warpgrade {
namespace {

Json time_json(const std::optional<Moment>& time) {
  return time ? Json(to_text(*time)) : Json(nullptr);
}

Json student_json(const Student& student) {
  Json json = {{"student", student.handle}, {"name", student.name}, {"ids", Json::object()}};
  for (const IdKind kind : {IdKind::id, IdKind::login, IdKind::email, IdKind::canvas}) {
    if (const std::string id = student.id(kind); !id.empty()) json["ids"][std::string(name_of(kind))] = id;
  }
  return json;
}

Json mark_json(const Mark& mark) {
  Json json = student_json(*mark.student);
  json.update({{"attempt", mark.attempt}, {"graded_at", mark.graded_at}});
  json.update(Json(mark.result));
  json.update({{"status", name_of(mark.standing)},
               {"review_reason", review_text(mark)},
               {"review_code", name_of(mark.review.reason)},
               {"flagged_low", mark.is_flagged_low},
               {"has_older_adjustment", mark.has_older_adjustment},
               {"team", mark.arrival.team},
               {"handed_in", time_json(mark.arrival.time)},
               {"deadline", time_json(mark.deadline)},
               {"late_days", mark.lateness.days},
               {"late_penalty", json_number(mark.late_penalty)},
               {"comments", mark.comments},
               {"steps", Json::array()}});
  for (const MarkStep& step : mark.steps)
    json["steps"].push_back({{"what", step_text(step)}, {"points", json_number(step.points)}});
  if (mark.late_days_left)
    json.update({{"late_days_used", mark.late_days_spent}, {"late_days_left", *mark.late_days_left}});
  return json;
}

Json score_json(const Score& score) {
  return {{"status", name_of(score.standing)},
          {"score", json_number(score.points)},
          {"max", json_number(score.max)},
          {"bonus", json_number(score.bonus)}};
}

Json total_json(const Total& total, const Totals& totals) {
  Json json = student_json(*total.student);
  json.update({{"status", name_of(total.total.standing)},
               {"total", json_number(total.total.points)},
               {"max", json_number(total.total.max)}});
  for (std::size_t task = 0; task < total.scores.size(); ++task) {
    Json& score = json["tasks"][totals.tasks()[task].name] = score_json(total.scores[task]);
    if (totals.policy().drop_lowest > 0) score["dropped"] = total.scores[task].is_dropped;
  }
  if (totals.policy().late_days > 0)
    json.update(
        {{"late_days_used", total.late_days_spent}, {"late_days_left", totals.late_days_left(total)}});
  return json;
}

// A large course's list does not fit in memory as one value.
class ListWriter {
 public:
  ListWriter(const Sink& sink, std::string_view key) : sink_(sink) {
    sink_(fmt::format(",\n  \"{}\": [", key));
  }

  void add(const Json& item) {
    sink_((std::exchange(is_empty_, false) ? "" : ",") + indented("\n" + json_text(item, 2)));
  }
  void finish() { sink_(is_empty_ ? "]" : "\n  ]"); }

 private:
  static std::string indented(const std::string& text) {
    std::string lines;
    for (const char letter : text) lines.append(letter == '\n' ? "\n    " : std::string_view(&letter, 1));
    return lines;
  }

  const Sink& sink_;
  bool is_empty_ = true;
};

}  // namespace

void export_json(const Selection& selection, const Sink& sink) {
  sink(fmt::format("{{\n  \"schema\": {}", result_schema));
  ListWriter grades(sink, "grades");
  const Totals totals = selection.visit([&](const TaskMarks& task) {
    for (const Mark& mark : task.marks) grades.add(mark_json(mark));
  });
  grades.finish();
  if (selection.task.empty()) {
    ListWriter list(sink, "totals");
    for (const Total& total : selection.rows_of(totals)) list.add(total_json(total, totals));
    list.finish();
  }
  sink("\n}\n");
}

std::string history_json(const MarkHistory& history) {
  Json json = mark_json(history.mark);
  for (const char* key : {"adjustments", "attempts", "history", "moves"}) json[key] = Json::array();
  for (const Grading& grading : history.gradings) {
    json["history"].push_back({{"student", history.mark.student->handle},
                               {"attempt", grading.attempt},
                               {"graded_at", grading.graded_at}});
    json["history"].back().update(Json(grading.result));
  }
  for (const Attempt& attempt : history.record.attempts) {
    json["attempts"].push_back({{"attempt", attempt.number},
                                {"origin", attempt.arrival.origin},
                                {"handed_in", time_json(attempt.arrival.time)},
                                {"is_correction", attempt.corrects != 0},
                                {"problem", attempt.arrival.problem},
                                {"withdrawn", attempt.is_withdrawn}});
  }
  for (const RecordedMove& move : history.moves)
    json["moves"].push_back({{"when", move.made_at}, {"what", move.description}});
  for (const Adjustment& one : history.record.adjustments) {
    json["adjustments"].push_back({{"number", one.id},
                                   {"action", name_of(one.action)},
                                   {"criterion", one.subject},
                                   {"value", one.value},
                                   {"who", one.who},
                                   {"when", one.made_at},
                                   {"why", one.why}});
  }
  return json_text(json, 2) + "\n";
}

std::string changes_json(const std::vector<MarkChange>& changes) {
  const auto brief = [](const Mark& mark) {
    return score_json({mark.standing, mark.result.score, mark.result.max, mark.result.bonus});
  };
  Json list = Json::array();
  for (const MarkChange& change : changes) {
    list.push_back({{"student", change.handle},
                    {"task", change.after.result.task},
                    {"before", brief(change.before)},
                    {"after", brief(change.after)},
                    {"because", explain_change(change)}});
  }
  return json_text({{"schema", result_schema}, {"moves", std::move(list)}}, 2) + "\n";
}

std::string downloads_json(const std::vector<DownloadRecord>& downloads) {
  Json list = Json::array();
  for (const DownloadRecord& download : downloads) {
    list.push_back({{"download", download.number},
                    {"path", download.path},
                    {"entered_at", download.entered_at},
                    {"attempts", download.attempts.size()},
                    {"withdrawn", download.is_withdrawn}});
  }
  return json_text({{"schema", result_schema}, {"downloads", std::move(list)}}, 2) + "\n";
}

}  // namespace warpgrade
