#include "judge/estimate/card_description.hpp"

#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/spec_reader.hpp"

namespace warpgrade {
namespace {

constexpr std::array bundled_cards = {
#include "judge/estimate/cards/h100.yaml.inc"
    ,
#include "judge/estimate/cards/h200.yaml.inc"
    ,
#include "judge/estimate/cards/a100.yaml.inc"
    ,
#include "judge/estimate/cards/v100.yaml.inc"
    ,
#include "judge/estimate/cards/l4.yaml.inc"
    ,
#include "judge/estimate/cards/t4.yaml.inc"
    ,
#include "judge/estimate/cards/rtx3090.yaml.inc"
    ,
#include "judge/estimate/cards/rtx4090.yaml.inc"
};

struct CardFigure {
  const char* key;
  double CardDescription::*member;
  double least;
  double most;
};

#define FIGURE(name, least, most)              \
  CardFigure {                                 \
#name, &CardDescription::name, least, most \
  }
constexpr std::array card_figures = {
    FIGURE(multiprocessors, 1, 1e4),
    FIGURE(clock_mhz, 10, 1e5),
    FIGURE(resident_warps, 32, 1024),
    FIGURE(resident_blocks, 1, 1024),
    FIGURE(registers, 1024, 1e7),
    FIGURE(shared_kb, 1, 1e5),
    FIGURE(l1_kb, 1, 1e5),
    FIGURE(fp32_lanes, 1, 1e4),
    FIGURE(fp64_lanes, 0.1, 1e4),
    FIGURE(integer_lanes, 1, 1e4),
    FIGURE(half_lanes, 0.1, 1e4),
    FIGURE(special_lanes, 0.1, 1e4),
    FIGURE(tensor_flops, 1, 1e6),
    FIGURE(l1_bytes, 1, 1e4),
    FIGURE(l2_bytes, 0.1, 1e4),
    FIGURE(l2_mb, 0.1, 1e5),
    FIGURE(dram_gb_per_s, 1, 1e6),
    FIGURE(l2_store_share, 0.001, 10),
    FIGURE(l2_atomic_share, 0.001, 10),
    FIGURE(dram_scattered_share, 0.001, 10),
    FIGURE(l1_latency_cycles, 1, 1e5),
    FIGURE(l2_latency_cycles, 1, 1e5),
    FIGURE(dram_latency_cycles, 1, 1e5),
    FIGURE(atomic_cycles, 0.01, 1e4),
    FIGURE(float_atomic_cycles, 0.01, 1e4),
    FIGURE(block_start_cycles, 0.01, 1e4),
    FIGURE(block_turnaround_cycles, 0, 1e5),
    FIGURE(pinned_gb_per_s, 0.01, 1e5),
    FIGURE(both_ways_gb_per_s, 0.01, 1e5),
    FIGURE(pageable_gb_per_s, 0.01, 1e5),
    FIGURE(pageable_download_gb_per_s, 0.01, 1e5),
    FIGURE(launch_us, 0.01, 1e4),
    FIGURE(copy_us, 0.01, 1e4),
    FIGURE(allocation_us, 0.01, 1e6),
};
#undef FIGURE

const std::vector<CardDescription>& bundled_descriptions() {
  static const std::vector<CardDescription> cards = [] {
    std::vector<CardDescription> parsed;
    parsed.reserve(bundled_cards.size());
    for (const char* text : bundled_cards) parsed.push_back(parse_card_description(text, "a bundled card"));
    return parsed;
  }();
  return cards;
}

}  // namespace

CardDescription parse_card_description(const std::string& text, const std::string& file) {
  const SpecValue spec = SpecValue::parse(text, file, "the card's description");
  std::vector<std::string> keys = {"name", "title", "measured", "validated", "architecture"};
  CardDescription card{.name = printable_line(spec.required("name").text())};
  card.title = printable_line(spec["title"].text(card.name));
  card.is_measured = spec["measured"].flag();
  card.is_validated = spec["validated"].flag();
  card.architecture = static_cast<unsigned>(spec.required("architecture").whole_number(0, 70, 999));
  for (const CardFigure& figure : card_figures) {
    keys.emplace_back(figure.key);
    double& value = card.*figure.member;
    value =
        (value == 0 ? spec.required(figure.key) : spec[figure.key]).number(value, figure.least, figure.most);
  }
  spec.expect_keys(keys);
  spec.throw_problems();
  return card;
}

std::vector<std::string> card_names() {
  std::vector<std::string> names;
  for (const CardDescription& card : bundled_descriptions()) names.push_back(card.name);
  return names;
}

CardDescription find_card_description(const std::string& name) {
  for (const CardDescription& card : bundled_descriptions()) {
    if (lower_case(card.name) == lower_case(name) || lower_case(card.title) == lower_case(name)) return card;
  }
  if (std::error_code error; fs::is_regular_file(name, error)) {
    constexpr std::uintmax_t most_bytes = 1 << 16;
    if (fs::file_size(name, error) > most_bytes)
      throw InputError(fmt::format("{} is too large for the description of a card", name));
    return parse_card_description(read_file(name), name);
  }
  throw InputError(
      fmt::format("there is no card named '{}'; choose from {}, or name a file that "
                  "'warpgrade calibrate' has written",
                  printable_line(name), fmt::join(card_names(), ", ")));
}

}  // namespace warpgrade
