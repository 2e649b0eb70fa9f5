#include "transfer/cells/row_meaning.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/settings_json.hpp"
#include "transfer/cells/values.hpp"

namespace linnet::transfer {
namespace {

constexpr std::size_t most_more_urls = 100;
constexpr std::size_t most_listed_tags = 1000;
/// With a port.
constexpr std::size_t longest_host = 260;

/// Reads cells by their meaning, and keeps the first error. Each function gives nothing for a column that the
/// file lacks.
class CellReader {
 public:
  CellReader(const Cells& cells, const Layout& layout) : cells_(cells), layout_(layout) {}

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

  std::optional<std::string> text(Field field) {
    const std::optional<std::string>& cell = cells_[field];
    if (!cell) return std::nullopt;
    if (is_utf8(*cell)) return layout_.is_own ? *cell : std::string(strip(*cell));
    return fail(field, invalid("It is not UTF-8, as the rest of the file is."));
  }

  /// `blank` is what a cell with nothing in it means.
  template <class T, class Parse>
  std::optional<T> parsed(Field field, std::optional<T> blank, const Parse& parse) {
    const std::optional<std::string> cell = text(field);
    if (!cell) return std::nullopt;
    if (says_nothing(strip(*cell))) return blank;
    Result<T> value = parse(strip(*cell));
    if (!value) return fail(field, value.error());
    return std::move(*value);
  }

  /// For a field that needs no more than the table of fields says: its cell has its JSON, or its text.
  void read_further(Field field, const LinkField& meant, LinkDetails& details) {
    const std::optional<std::string> cell = text(field);
    if (!cell) return;
    if (cell->empty()) return details.clear(meant);
    if (meant.name == "aliases") {
      details.set(&Link::aliases, parse_list(says_nothing(*cell) ? "" : *cell, 0));
      return;
    }
    const Result<Json> value = meant.is_text() ? Json(*cell) : Json::parse(*cell);
    const Json object(Json::Object{{std::string(meant.name), value.value_or(Json(*cell))}});
    Fields members(object);
    details.read(meant, members, meant.name);
    if (!members.outcome()) fail(field, members.outcome().error());
  }

 private:
  std::nullopt_t fail(Field field, const Error& error) {
    if (outcome_) outcome_ = make_error(error.code, "In {}: {}", name_of(field), error.message);
    return std::nullopt;
  }

  const Cells& cells_;
  const Layout& layout_;
  Result<> outcome_;
};

template <class Item, Result<Item> (*read)(const Json&)>
Result<std::vector<Item>> parse_choices(std::string_view text) {
  const Result<Json> json = Json::parse(text);
  if (!json || json->array() == nullptr) return invalid("It is not a JSON array.");
  std::vector<Item> items;
  for (const Json& entry : *json->array()) {
    TRY_ASSIGN(Item item, read(entry));
    items.push_back(std::move(item));
  }
  return items;
}

Result<std::string> parse_metadata(std::string_view text) {
  const Result<Json> json = Json::parse(text);
  if (!json || json->object() == nullptr) return invalid("It is not a JSON object.");
  return json->text();
}

Result<RedirectType> parse_redirect_type(std::string_view text) {
  if (const auto type = to_redirect_type(static_cast<std::int64_t>(parse_count(text).value_or(0))))
    return *type;
  return invalid("{} is none of 301, 302, 307 and 308.", quote(text));
}

/// Notes may have many lines, and a title has one.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (!is_control(c))
      line += c;
    else if (!line.ends_with(' '))
      line += ' ';
  }
  return line;
}

void read_times(CellReader& cells, ImportedLink& link, const Calendar& calendar,
                const std::function<DateOrder()>& date_order) {
  const auto time = [&](Field field, std::optional<Instant> blank) {
    const std::optional<std::string> cell = cells.text(field);
    return cell == "0" || cell == "0.0" ? blank : cells.parsed(field, blank, [&](std::string_view text) {
      return parse_time(text, calendar, date_order);
    });
  };
  link.created_at = time(Field::created_at, std::nullopt);
  link.details.set(&LinkOptions::starts_at, time(Field::starts_at, LinkOptions::always));
  link.details.set(&Lifecycle::expires_at, time(Field::expires_at, Lifecycle::never));
}

void read_counts(CellReader& cells, ImportedLink& link) {
  const auto count = [&](Field field) {
    return cells.parsed<std::uint64_t>(field, std::nullopt, parse_count);
  };
  if (const auto clicks = count(Field::clicks))
    link.earlier = {*clicks, count(Field::bot_clicks).value_or(0)};
  const auto max_clicks = cells.parsed<std::uint64_t>(Field::max_clicks, 0, parse_count);
  link.details.set(&LinkOptions::max_clicks, max_clicks);
  link.clicks_left = count(Field::clicks_left);
  if (const std::uint64_t most = max_clicks.value_or(0); most > 0 && !link.clicks_left && link.earlier)
    link.clicks_left = most - std::min(most, link.earlier->clicks + link.earlier->bot_clicks);
}

ImportedLink read_link(CellReader& cells, const Layout& layout) {
  ImportedLink link;
  LinkDetails& details = link.details;
  details.set_target(cells.text(Field::long_url).value_or(""));
  if (const auto title = cells.text(Field::title)) details.set(&Link::title, on_one_line(*title));
  if (const auto tags = cells.text(Field::tags))
    details.set(&Link::tags, parse_list(*tags, layout.tag_separator));
  details.set(&Link::redirect_type,
              cells.parsed<RedirectType>(Field::redirect_type, std::nullopt, parse_redirect_type));
  details.set(&LinkOptions::forward_query,
              cells.parsed<bool>(Field::forward_query, std::nullopt, parse_truth));
  details.set(&LinkOptions::forward_path, cells.parsed<bool>(Field::forward_path, std::nullopt, parse_truth));
  if (layout.is_own) {
    details.set(&Link::metadata, cells.parsed<std::string>(Field::metadata, "", parse_metadata));
    details.set(&LinkOptions::rules, cells.parsed(Field::rules, std::optional(std::vector<Rule>()),
                                                  parse_choices<Rule, read_rule>));
    details.set(&LinkOptions::split, cells.parsed(Field::split, std::optional(std::vector<Variant>()),
                                                  parse_choices<Variant, read_variant>));
  }
  for (std::size_t i = 0; i < field_names().size(); ++i) {
    const auto field = static_cast<Field>(i);
    if (const LinkField* const meant = further_field(field)) cells.read_further(field, *meant, details);
  }
  link.status = cells.parsed<LinkStatus>(Field::status, std::nullopt, parse_foreign_status);
  // The cell may be the password itself.
  link.had_password = parse_truth(cells.text(Field::has_password).value_or("")).value_or(true);
  read_counts(cells, link);
  return link;
}

struct ShortUrl {
  std::string host;
  std::string code;
};

std::string without_slashes(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  return std::string(path);
}

/// It may lack its scheme, or be only a code.
Result<ShortUrl> parse_short_url(std::string_view text, const OwnLink& own_link) {
  const bool has_scheme = contains(text, "://");
  if (!has_scheme &&
      (!contains(text, '/') || cut(text, '/').before.find_first_of(".:") == std::string_view::npos))
    return ShortUrl{"", without_slashes(percent_decode(text))};
  TRY_ASSIGN(const auto url,
             WebUrl::parse(printable(has_scheme ? std::string(text) : fmt::format("https://{}", text))));
  if (const std::optional<LinkName> own = own_link(url)) return ShortUrl{url.host.text(), own->code};
  const std::string code = without_slashes(percent_decode(url.rest.substr(0, url.rest.find_first_of("?#"))));
  if (code.empty())
    return make_error(ErrorCode::invalid_alias,
                      "{} has no code. Where a bare domain leads is a setting of that domain.", quote(text));
  return ShortUrl{url.host.text(), code};
}

/// A code is given as it is or as a URL has it. Only a short URL beside it can tell that a % is meant as one.
ShortUrl read_name(CellReader& cells, const Layout& layout, const OwnLink& own_link) {
  const auto parse = [&](std::string_view text) { return parse_short_url(text, own_link); };
  const std::string code = cells.text(Field::short_code).value_or("");
  const std::string url = cells.text(Field::short_url).value_or("");
  const bool is_url = contains(code, "://") && !layout.is_own;
  ShortUrl name = parse(is_url ? code : url).value_or(ShortUrl());
  if (is_url || (code.empty() && !url.empty())) {
    if (name.code.empty())
      cells.parsed<ShortUrl>(is_url ? Field::short_code : Field::short_url, std::nullopt, parse);
  } else if (layout.is_own || name.code.ends_with(code)) {
    name.code = code;
  } else {
    name.code = without_slashes(percent_decode(code));
  }
  if (const std::string host = to_lower(cells.text(Field::domain).value_or(""));
      !says_nothing(host) && host != "default")
    name.host = host;
  return name;
}

}  // namespace

Result<std::vector<Arrival>> read_row(const Cells& cells, const Layout& layout, const Calendar& calendar,
                                      const OwnLink& own_link, const std::function<DateOrder()>& date_order) {
  CellReader reader(cells, layout);
  ImportedLink link = read_link(reader, layout);
  read_times(reader, link, calendar, date_order);
  std::vector<ShortUrl> names{read_name(reader, layout, own_link)};
  std::string more = reader.text(Field::more_urls).value_or("");
  if (!reader.outcome()) return reader.outcome().error();
  if (const auto* const tags = link.details.get(&Link::tags);
      tags != nullptr && tags->size() > most_listed_tags)
    return make_error(ErrorCode::too_large, "In tags: The cell has over {} of them.", most_listed_tags);
  if (!more.starts_with('['))
    std::ranges::replace_if(more, [](char c) { return is_one_of(c, " ,;\r\n"); }, '|');
  const std::vector<std::string> urls = parse_list(says_nothing(more) ? "" : more, '|');
  if (urls.size() > most_more_urls)
    return make_error(ErrorCode::too_large, "In more_urls: A row can have at most {}.", most_more_urls);
  for (const std::string& url : urls) {
    TRY_ASSIGN(ShortUrl name, parse_short_url(url, own_link));
    if (names.front().code.empty()) names.clear();
    if (names.empty() || name.code != names.front().code || name.host != names.front().host)
      names.push_back(std::move(name));
  }

  std::vector<Arrival> arrivals;
  for (ShortUrl& name : names) {
    if (name.host.size() > longest_host)
      return invalid("The domain {} is over {} bytes long.", quote(name.host), longest_host);
    arrivals.push_back({link, std::move(name.host)});
    if (!name.code.empty()) arrivals.back().link.code = std::move(name.code);
    // These can belong to only one of a row's links.
    link.earlier.reset();
    if (link.details.get(&Link::aliases) != nullptr)
      link.details.set(&Link::aliases, std::vector<std::string>());
    if (link.details.get(&Link::external_id) != nullptr) link.details.set(&Link::external_id, "");
  }
  return arrivals;
}

}  // namespace linnet::transfer
