// Marks as JSON. The fields are a contract: more may be added, and none may change.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "judge/scoring/result_json.hpp"
#include "output/exports/formats.hpp"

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
               {"review_reason", mark.review_reason},
               {"team", mark.arrival.team},
               {"handed_in", time_json(mark.arrival.time)},
               {"deadline", time_json(mark.deadline)},
               {"late_days", mark.lateness.days},
               {"late_penalty", json_number(mark.late_penalty)},
               {"comments", mark.comments},
               {"steps", Json::array()}});
  for (const MarkStep& step : mark.steps)
    json["steps"].push_back({{"what", step.what}, {"points", json_number(step.points)}});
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
  for (std::size_t task = 0; task < total.scores.size(); ++task)
    json["tasks"][totals.tasks()[task].name] = score_json(total.scores[task]);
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
  json["history"] = json["attempts"] = json["adjustments"] = Json::array();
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
                                {"problem", attempt.arrival.problem}});
  }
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

std::string changes_json(const std::vector<MarkChange>& moves) {
  const auto brief = [](const Mark& mark) {
    return score_json({mark.standing, mark.result.score, mark.result.max, mark.result.bonus});
  };
  Json list = Json::array();
  for (const MarkChange& move : moves) {
    list.push_back({{"student", move.after.student->handle},
                    {"task", move.after.result.task},
                    {"before", brief(move.before)},
                    {"after", brief(move.after)},
                    {"because", explain_change(move)}});
  }
  return json_text({{"schema", result_schema}, {"moves", std::move(list)}}, 2) + "\n";
}

}  // namespace warpgrade
