#include "clicks/click_events.hpp"

#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "clicks/city_label.hpp"

namespace linnet {
namespace {

constexpr std::int64_t version = 1;

std::optional<EventId> parse_id(std::string_view text) {
  const auto [run, rest] = cut(text, '-');
  const auto its_run = parse_integer<std::uint64_t>(run, 16);
  const auto sequence = parse_integer<std::uint64_t>(cut(rest, '-').before);
  const auto item = parse_integer<std::uint32_t>(cut(rest, '-').after);
  return its_run && sequence && item ? std::optional(EventId{*its_run, *sequence, *item}) : std::nullopt;
}

/// Reads a message's JSON members, and notes in `wrong` the first that is missing or invalid.
class Members {
 public:
  explicit Members(const Json& object) : object_(object) {}

  template <class T>
  T need(std::string_view name, std::optional<T> value) {
    if (!value && wrong.empty()) wrong = name;
    return value.value_or(T());
  }

  /// A string member. Null reads as an empty text.
  std::string_view text(std::string_view name) {
    const Json& value = object_[name];
    if (value.string() != nullptr) return *value.string();
    return need(name, value.is_null() ? std::optional<std::string_view>("") : std::nullopt);
  }

  std::uint64_t number(std::string_view name, const Json& value, std::int64_t most) {
    const std::int64_t given = value.integer().value_or(-1);
    return need(name, given >= 0 && given <= most ? std::optional(given) : std::nullopt);
  }

  std::uint64_t number(std::string_view name, std::int64_t most) { return number(name, object_[name], most); }

  bool truth(std::string_view name) {
    const bool* const value = object_[name].boolean();
    return need(name, value == nullptr ? std::nullopt : std::optional(*value));
  }

  std::string_view wrong;

 private:
  const Json& object_;
};

std::optional<Instant> parse_time(std::string_view text) {
  constexpr Instant latest = Day(std::chrono::year(2100) / 1 / 1);
  const std::optional<Instant> time = parse_rfc3339(text);
  return time && *time >= Instant(std::chrono::days(1)) && *time < latest ? time : std::nullopt;
}

}  // namespace

void for_each_event(const ClickBatch& batch, std::uint64_t run, std::uint64_t sequence, const UseEvent& use) {
  ClickEvent event{{run, sequence}};
  const auto finish = [&](const auto& row) {
    for (const Trait trait : all_traits) event.click.traits[trait] = batch.labels.text(row.traits[trait]);
    event.click.gaps = row.gaps;
    use(event);
    ++event.id.item;
  };
  for (const Click& click : batch.clicks) {
    event.click = {click.link, click.at, click.weight, click.visitor, click.is_bot};
    finish(click);
  }
  for (const SketchRow& sketch : batch.sketches) {
    event.click = {sketch.link, sketch.at, 0};
    event.sketch = sketch.visitors.sample();
    finish(sketch);
  }
}

std::string write_message(const ClickEvent& event) {
  const auto& click = event.click;
  JsonWriter out;
  out.begin_object().name("version").number(version);
  out.name("event_id").string(fmt::format("{:016x}-{}-{}", event.id.run, event.id.sequence, event.id.item));
  out.name("time").time(click.at).name("link_id").count(static_cast<std::uint64_t>(click.link.id));
  out.name("workspace_id").count(static_cast<std::uint32_t>(click.link.workspace));
  out.name("domain_id").count(static_cast<std::uint32_t>(click.link.domain));
  out.name("weight").count(click.weight).name("bot").boolean(click.is_bot);
  out.name("visitor").count(static_cast<std::uint32_t>(click.visitor));
  for (const Trait trait : all_traits) {
    const std::string_view value = click.traits[trait];
    out.name(trait_names[trait]).string_or_null(trait == Trait::city ? city_name_in(value) : value);
  }
  out.name("position").string_or_null(position_in(click.traits[Trait::city])).name("gaps").count(click.gaps);
  if (!event.sketch.hashes.empty()) {
    out.name("crowd_is_sample").boolean(event.sketch.is_estimate).name("crowd").begin_array();
    for (const Visitor visitor : event.sketch.hashes) out.count(static_cast<std::uint32_t>(visitor));
    out.end_array();
  }
  return out.end_object().take();
}

Result<> read_message(std::string_view message, const UseEvent& use) {
  constexpr std::int64_t most_32 = std::numeric_limits<std::uint32_t>::max();
  TRY_ASSIGN(const Json json, Json::parse(message));
  if (json["version"].integer() != version) return invalid("\"version\" is not {}.", version);

  Members members(json);
  ClickEvent event{members.need("event_id", parse_id(members.text("event_id"))),
                   {{LinkId{members.number("link_id", std::numeric_limits<std::int64_t>::max())},
                     static_cast<WorkspaceId>(members.number("workspace_id", most_32)),
                     static_cast<DomainId>(members.number("domain_id", most_32))},
                    members.need("time", parse_time(members.text("time"))),
                    members.number("weight", most_32),
                    static_cast<Visitor>(members.number("visitor", most_32)),
                    members.truth("bot")}};
  for (const Trait trait : all_traits) event.click.traits[trait] = members.text(trait_names[trait]);
  auto& click = event.click;
  const std::string city = city_label(click.traits[Trait::city], members.text("position"));
  click.traits[Trait::city] = city;
  if (json["gaps"].is_null()) {
    click.gaps = gap::of_early_click(click.weight, !click.traits[Trait::browser].empty());
    if (click.is_bot && click.traits[Trait::device] == "preview") click.traits[Trait::bot_kind] = "preview";
  } else {
    click.gaps = static_cast<Gaps>(members.number("gaps", most_32) & gap::all);
  }
  if (const Json::Array* const sketch = json["crowd"].array()) {
    event.sketch.is_estimate = members.truth("crowd_is_sample");
    for (const Json& hash : *sketch)
      event.sketch.hashes.push_back(static_cast<Visitor>(members.number("crowd", hash, most_32)));
  }
  if (!members.wrong.empty()) return invalid("\"{}\" is missing, or is not valid.", members.wrong);
  use(event);
  return Done{};
}

}  // namespace linnet
