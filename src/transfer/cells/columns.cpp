#include "transfer/cells/columns.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::transfer {
namespace {

struct Names {
  Field field;
  /// Between spaces, as `plain_name` gives them. An earlier one is the better.
  std::string_view names;
};

/// A column goes to the first entry that has its name and still lacks one.
constexpr auto usual_names = std::to_array<Names>({
    {Field::long_url,
     "longurl destinationurl originalurl targeturl longlink originallink destinationlink destination target "
     "fullurl redirecturl redirectto"},
    {Field::short_code, "shortcode keyword slashtag slug linkslug customalias alias backhalf shortkey"},
    {Field::short_url,
     "shorturl shortlink bitlink shortenedurl shortenedlink brandedlink rebrandlylink secureshorturl"},
    {Field::long_url, "url to link website"},
    {Field::short_code, "code key path address source from"},
    {Field::short_url, "link url short"},
    {Field::more_urls, "moreurls customlink customlinks custombitlink custombitlinks"},
    {Field::domain, "domain domainname domainfullname shortdomain hostname host"},
    {Field::title, "title linktitle name description notes note label"},
    {Field::tags, "tags tag labels"},
    {Field::created_at,
     "createdat datecreated created createdon createddate creationdate creationtime timestamp date"},
    {Field::starts_at, "startsat metavalidsince validsince validfrom startdate"},
    {Field::expires_at,
     "expiresat metavaliduntil validuntil expirytime expirein expires expiry expirydate expiration "
     "expirationdate expiredat expireson"},
    {Field::status, "status banned"},
    {Field::clicks,
     "visitssummarynonbots clicks totalclicks engagements totalengagements visits visitcount visitscount "
     "clickcount hits"},
    {Field::bot_clicks, "botclicks visitssummarybots"},
    {Field::max_clicks, "maxclicks metamaxvisits maxvisits clickslimit clicklimit"},
    {Field::clicks_left, "clicksleft"},
    {Field::has_password, "haspassword password passwordprotected protected"},
    {Field::redirect_type, "redirecttype"},
    {Field::forward_query, "forwardquery"},
    {Field::forward_path, "forwardpath"},
    {Field::metadata, "metadata"},
    {Field::rules, "rules"},
    {Field::split, "split"},
});

/// The columns by which Linnet's own export is known.
constexpr std::string_view own_signs = "shortcode haspassword forwardpath";

/// For these, of two columns with one name neither is taken.
constexpr std::array vital_fields{Field::long_url, Field::short_code, Field::expires_at,
                                  Field::clicks,   Field::max_clicks, Field::has_password};

/// Only its letters and digits, in lower case, and without a remark in brackets or Bitly's range of dates.
std::string plain_name(std::string_view header) {
  std::string name;
  for (const char c : cut(header, '(').before) {
    if (is_alphanumeric(c)) name += to_lower(c);
  }
  return name.starts_with("engagements") ? "engagements" : name;
}

constexpr std::string_view ambiguity_start = "Both";

Error two_columns(Field field, std::string_view one, std::string_view other) {
  return invalid("{} {} and {} could be the column for {}. Say which, with \"columns\" (--column {}=NAME).",
                 ambiguity_start, quote(one), quote(other), name_of(field), name_of(field));
}

std::optional<std::size_t> mapped_column(std::span<const std::string> headers, std::string_view wanted) {
  const auto found = std::ranges::find_if(
      headers, [&](std::string_view header) { return equals_ignoring_case(trim(header), trim(wanted)); });
  if (found != headers.end()) return found - headers.begin();
  const std::size_t number = parse_integer<std::size_t>(wanted).value_or(0);
  return number >= 1 && number <= headers.size() ? std::optional(number - 1) : std::nullopt;
}

/// `free` has the plain names of the columns that no field has taken.
Result<> take_column(const Names& entry, std::span<const std::string> headers, std::vector<std::string>& free,
                     std::optional<std::size_t>& column) {
  const bool must_be_alone = &entry == usual_names.data() || entry.field == Field::expires_at;
  const bool is_vital = std::ranges::count(vital_fields, entry.field) > 0;
  for (const std::string_view name : split(entry.names, ' ')) {
    if (column && !must_be_alone) break;
    for (std::size_t i = 0; i < free.size(); ++i) {
      if (free[i] != name) continue;
      if (column && is_vital) return two_columns(entry.field, headers[*column], headers[i]);
      column = column.value_or(i);
      free[i].clear();
    }
  }
  return Done{};
}

}  // namespace

bool is_ambiguity(const Error& error) { return error.message.starts_with(ambiguity_start); }

Result<ByField<std::size_t>> match_columns(std::span<const std::string> headers, const ColumnMap& map) {
  std::vector<std::string> free(headers.size());
  std::ranges::transform(headers, free.begin(), plain_name);
  const bool is_own = std::ranges::all_of(
      split(own_signs, ' '), [&](std::string_view name) { return std::ranges::count(free, name) > 0; });
  ByField<std::size_t> columns;
  for (const auto& [field, wanted] : map) {
    if (wanted.empty()) continue;
    const auto column = mapped_column(headers, wanted);
    if (!column) return invalid("The file has no column {}.", quote(wanted));
    columns[field] = column;
    free[*column].clear();
  }
  // Beside these, a source is a campaign's.
  if (std::ranges::count(free, "medium") + std::ranges::count(free, "campaign") > 0)
    std::ranges::replace(free, std::string("source"), std::string());
  for (const Names& entry : usual_names) {
    std::optional<std::size_t>& column = columns[entry.field];
    if (column || map.contains(entry.field)) continue;
    TRY(take_column(entry, headers, free, column));
  }
  // Another program's column of the same name may hold its values in another form, unless they are text.
  // Aliases are read as tags are.
  for (std::size_t i = 0; i < field_names().size(); ++i) {
    const auto field = static_cast<Field>(i);
    const LinkField* const further = further_field(field);
    if (further == nullptr || !(is_own || further->is_text() || further->name == "aliases")) continue;
    const auto found = std::ranges::find(free, plain_name(name_of(field)));
    if (!map.contains(field) && found != free.end()) columns[field] = found - free.begin();
  }
  return columns;
}

void recognise_origin(std::string_view kind, Layout& layout) {
  struct Signs {
    std::string_view maker;
    std::string_view names;
  };
  constexpr auto known = std::to_array<Signs>({{"Linnet", own_signs},
                                               {"Shlink", "shortcode shorturl longurl visits"},
                                               {"Shlink", "shortcode visitssummarytotal"},
                                               {"Bitly", "engagements"},
                                               {"Bitly", "bitlink"},
                                               {"Dub", "shortlink linkid"},
                                               {"Rebrandly", "slashtag"},
                                               {"Short.io", "originalurl path"},
                                               {"YOURLS", "source target hits"},
                                               {"YOURLS", "url timestamp ip"},
                                               {"Kutt", "address target visitcount"},
                                               {"Chhoto", "shortlink longlink"}});
  const auto has = [&](std::string_view name) {
    return std::ranges::count(layout.headers, name, plain_name) > 0;
  };
  const auto* const found = std::ranges::find_if(
      known, [&](const Signs& signs) { return std::ranges::all_of(split(signs.names, ' '), has); });
  const std::string_view maker = found == known.end() ? "" : found->maker;
  layout.format = maker.empty() ? std::string(kind) : fmt::format("{} {}", maker, kind);
  layout.is_own = maker == "Linnet";
  layout.tag_separator = maker == "Shlink" ? '|' : '\0';
}

Cells pick_cells(std::span<const std::string> cells, const ByField<std::size_t>& columns) {
  Cells picked;
  for (std::size_t i = 0; i < field_names().size(); ++i) {
    const auto field = static_cast<Field>(i);
    if (const std::optional<std::size_t>& column = columns[field])
      picked[field] = *column < cells.size() ? cells[*column] : "";
  }
  return picked;
}

std::optional<Field> parse_field(std::string_view name) {
  const auto found = std::ranges::find(field_names(), name);
  return found == field_names().end() ? std::nullopt
                                      : std::optional(static_cast<Field>(found - field_names().begin()));
}

}  // namespace linnet::transfer
