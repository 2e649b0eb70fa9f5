#include "api/shlink/exchange.hpp"

#include "api/responses.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

std::string quoted(std::string_view text) { return JsonWriter().string(printable(text)).take(); }

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

}  // namespace

Problem Problem::of(const Error& error) {
  switch (error.code) {
    case ErrorCode::invalid_url:
    case ErrorCode::url_blocked: return invalid_data({"longUrl"}, error.message);
    case ErrorCode::invalid_alias:
    case ErrorCode::reserved_alias: return invalid_data({"customSlug"}, error.message);
    case ErrorCode::invalid_request: return invalid_data({}, error.message);
    case ErrorCode::unauthorized: return {401, "invalid-api-key", "Invalid API key", error.message};
    case ErrorCode::forbidden: return {403, "forbidden", "Forbidden", error.message};
    case ErrorCode::not_found: return {404, "not-found", "Not Found", error.message};
    case ErrorCode::too_large: return {413, "too-large", "Too large", error.message};
    case ErrorCode::rate_limited: return {429, "too-many-requests", "Too many requests", error.message};
    default: return {status_of(error.code), "internal-server-error", "Not done", error.message};
  }
}

Problem Problem::invalid_data(const std::vector<std::string>& fields, std::string detail) {
  return {400,
          "invalid-data",
          "Invalid data",
          std::move(detail),
          {{"invalidElements", JsonWriter().strings(fields).take()}}};
}

Problem Problem::with(std::string_view name, std::string_view text) const {
  Problem problem = *this;
  problem.members.emplace_back(name, quoted(text));
  return problem;
}

http::Response Problem::response() const {
  JsonWriter out;
  out.begin_object().name("title").string(title).name("type").string(
      fmt::format("https://shlink.io/api/error/{}", type));
  out.name("status").number(status).name("detail").string(printable(detail));
  for (const auto& [name, json] : members) out.name(name).raw(json);
  http::Response response(status, "application/problem+json", out.end_object().take());
  return response;
}

/// PHP makes a list of the parameters whose names end in brackets.
Input Input::of_query(const std::vector<http::Parameter>& parameters) {
  std::map<std::string, Json::Array> lists;
  Json::Object members;
  for (const auto& [name, value] : parameters) {
    Json text(printable(value));
    if (contains(name, '['))
      lists[std::string(cut(name, '[').before)].push_back(std::move(text));
    else if (!value.empty())
      members.push_back({name, std::move(text)});
  }
  for (auto& [name, items] : lists) members.push_back({name, Json(std::move(items))});
  return Input(Json(std::move(members)));
}

bool Input::has(std::string_view name) const {
  return object_.object() != nullptr && std::ranges::count(*object_.object(), name, &JsonMember::name) > 0;
}

std::nullopt_t Input::refuse(std::string_view name, std::string_view expected) {
  if (!problem_ && !object_[name].is_null())
    problem_ = Problem::invalid_data({std::string(name)}, fmt::format("\"{}\" must be {}.", name, expected));
  return std::nullopt;
}

std::optional<std::string> Input::text(std::string_view name) {
  if (const std::string* const text = object_[name].string()) return *text;
  return refuse(name, "a string");
}

std::optional<std::vector<std::string>> Input::texts(std::string_view name) {
  Fields fields(object_);
  if (auto texts = fields.texts(name)) return texts;
  return refuse(name, "a list of strings");
}

std::optional<std::int64_t> Input::number(std::string_view name, std::int64_t least) {
  const Json& value = object_[name];
  const auto number =
      value.string() != nullptr ? parse_integer<std::int64_t>(*value.string()) : value.integer();
  if (number >= least && number <= std::numeric_limits<std::int32_t>::max()) return number;
  return refuse(name, fmt::format("a whole number from {}", least));
}

std::optional<bool> Input::boolean(std::string_view name) {
  const Json& value = object_[name];
  const std::string word = value.string() != nullptr ? *value.string() : value.text();
  if (is_among(word, "true 1 false 0")) return is_among(word, "true 1");
  return refuse(name, "true or false");
}

std::optional<Instant> Input::time(std::string_view name) {
  if (const auto time = parse_date(text(name).value_or(""))) return time;
  return refuse(name, "a date, or a time with its offset");
}

std::string Input::choice(std::string_view name, std::string_view words) {
  std::string word = text(name).value_or("");
  if (is_among(word, words)) return word;
  refuse(name, fmt::format("one of these: {}", words));
  return "";
}

Paging::Paging(Input& query, std::int64_t usual) : page_(query.number("page", 1).value_or(1)) {
  const std::int64_t size = query.number("itemsPerPage", -1).value_or(usual);
  if (size == 0) query.refuse("itemsPerPage", "-1 for all, or a number from 1");
  is_all_ = size < 1;
  size_ = is_all_ ? longest : std::min<std::size_t>(size, longest);
}

std::size_t Paging::first() const {
  return std::min(page_ - 1, std::numeric_limits<std::size_t>::max() / 2 / size_) * size_;
}

std::string Paging::pagination(std::size_t count, std::size_t total) const {
  JsonWriter out;
  out.begin_object().name("currentPage").count(page_);
  out.name("pagesCount").count(std::max<std::size_t>((total + size_ - 1) / size_, 1));
  out.name("itemsPerPage").count(is_all_ ? std::clamp<std::size_t>(total, 1, size_) : size_);
  return out.name("itemsInCurrentPage").count(count).name("totalItems").count(total).end_object().take();
}

http::Response Paging::response(std::string_view name, std::size_t total,
                                const std::function<void(JsonWriter&, std::size_t)>& write) const {
  const std::size_t start = std::min(first(), total);
  const std::size_t end = std::min(start + size_, total);
  JsonWriter out;
  out.begin_object().name(name).begin_object().name("data").begin_array();
  for (std::size_t i = start; i < end; ++i) write(out, i);
  out.end_array().name("pagination").raw(pagination(end - start, total));
  return json_response(200, out.end_object().end_object().take());
}

Ordering Ordering::read(Input& query, std::string_view fields, Ordering usual) {
  const std::string text = query.text("orderBy").value_or("");
  const auto [field, direction] = cut(text, '-');
  if (is_among(field, fields) && (direction.empty() || is_among(direction, "ASC DESC")))
    return {std::string(field), direction == "DESC"};
  query.refuse("orderBy", fmt::format("one of these, with -ASC or -DESC after it: {}", fields));
  return usual;
}

const Domain* Exchange::domain_named(std::string_view host) const {
  return call.domain_named(host == "DEFAULT" ? call.bases.front().host.text() : host);
}

LinkName Exchange::link_name() {
  const Domain* const domain = domain_named(query.text("domain").value_or(""));
  return {domain == nullptr ? DomainId{} : domain->domain_id(), subject};
}

http::Response Exchange::link_refusal(const Error& error) {
  if (error.code != ErrorCode::not_found && error.code != ErrorCode::gone)
    return Problem::of(error).response();
  const Problem problem =
      Problem{404, "short-url-not-found", "Short URL not found", error.message}.with("shortCode", subject);
  const std::optional<std::string> host = query.text("domain");
  return (host ? problem.with("domain", *host) : problem).response();
}

std::optional<Instant> parse_date(std::string_view text) {
  const std::optional<Instant> time = parse_rfc3339(text);
  return time ? time : parse_rfc3339(fmt::format("{}T00:00:00Z", text));
}

std::string format_date(Instant time) {
  if (time == Instant::min() || time == Instant::max()) return "";
  std::string text = format_rfc3339(std::chrono::floor<Seconds>(time));
  text.pop_back();
  return text + "+00:00";
}

void write_summary(JsonWriter& out, const ClickTotals& totals) {
  out.begin_object()
      .name("total")
      .count(totals.clicks + totals.bot_clicks)
      .name("nonBots")
      .count(totals.clicks)
      .name("bots")
      .count(totals.bot_clicks)
      .end_object();
}

Problem no_such_domain(std::string_view host) {
  return Problem{404, "domain-not-found", "Domain not found",
                 fmt::format("The domain {} is not one of yours.", quote(host))}
      .with("authority", host);
}

Problem no_such_tag(std::string_view tag) {
  return Problem{404, "tag-not-found", "Tag not found", fmt::format("No link has the tag {}.", quote(tag))}
      .with("tag", tag);
}

}  // namespace linnet::api::shlink
