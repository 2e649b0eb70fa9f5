#pragma once

// What all of Shlink's calls share.

#include "api/foreign/long_lists.hpp"
#include "api/native/api_call.hpp"
#include "api/native/links/link_json.hpp"

namespace linnet::api::shlink {

/// An error as RFC 9457 has it, with Shlink's names.
struct Problem {
  int status;
  std::string_view type;
  std::string_view title;
  std::string detail;
  /// Each is a name and its value, as JSON.
  std::vector<std::pair<std::string_view, std::string>> members;

  static Problem of(const Error& error);
  static Problem invalid_data(const std::vector<std::string>& fields, std::string detail);

  /// With one more member, whose value is any bytes.
  [[nodiscard]] Problem with(std::string_view name, std::string_view text) const;
  [[nodiscard]] http::Response response() const;
};

/// A query or a body, read by Shlink's rules: what is unknown is passed over. It keeps the first problem.
/// Null reads as nothing.
class Input {
 public:
  explicit Input(Json object) : object_(std::move(object)) {}
  static Input of_query(const std::vector<http::Parameter>& parameters);

  [[nodiscard]] const Json& json() const { return object_; }
  [[nodiscard]] const std::optional<Problem>& problem() const { return problem_; }
  [[nodiscard]] bool has(std::string_view name) const;

  std::optional<std::string> text(std::string_view name);
  std::optional<std::vector<std::string>> texts(std::string_view name);
  std::optional<std::int64_t> number(std::string_view name, std::int64_t least);
  std::optional<bool> boolean(std::string_view name);
  std::optional<Instant> time(std::string_view name);
  /// One of the words between spaces, or empty.
  std::string choice(std::string_view name, std::string_view words);

  std::nullopt_t refuse(std::string_view name, std::string_view expected);

 private:
  Json object_;
  std::optional<Problem> problem_;
};

/// "page" and "itemsPerPage".
class Paging {
 public:
  /// No page is longer, even if all is asked for.
  static constexpr std::size_t longest = 100'000;

  /// `usual` is -1 for all.
  Paging(Input& query, std::int64_t usual);

  /// How many items come before the page.
  [[nodiscard]] std::size_t first() const;
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The value of "pagination", for a page that has `count` items.
  [[nodiscard]] std::string pagination(std::size_t count, std::size_t total) const;

  /// {name: {"data": […], "pagination": …}}, where `write` is given each place that is on the page.
  [[nodiscard]] http::Response response(std::string_view name, std::size_t total,
                                        const std::function<void(JsonWriter&, std::size_t)>& write) const;

 private:
  std::size_t page_;
  std::size_t size_;
  bool is_all_;
};

/// "orderBy".
struct Ordering {
  std::string field;
  bool is_descending = false;

  /// `fields` has spaces between them.
  static Ordering read(Input& query, std::string_view fields, Ordering usual);
};

/// One request, from a caller who was admitted.
struct Exchange {
  const UseCases& use;
  ApiCall& call;
  /// What stood for the * in the route's path, decoded.
  std::string subject;
  Input query;
  Input body;

  [[nodiscard]] Names names() const { return Names::of(call); }
  /// Null if the caller has none such. DEFAULT names the default one.
  [[nodiscard]] const Domain* domain_named(std::string_view host) const;

  /// The link that the subject and ?domain= name.
  [[nodiscard]] LinkName link_name();
  [[nodiscard]] Future<Result<Link>> link() { return use.find_links.get(call, link_name()); }
  /// One that is deleted is not found.
  [[nodiscard]] http::Response link_refusal(const Error& error);
};

std::optional<Instant> parse_date(std::string_view text);
/// Empty for no time.
std::string format_date(Instant time);
void write_summary(JsonWriter& out, const ClickTotals& totals);

Problem no_such_domain(std::string_view host);
Problem no_such_tag(std::string_view tag);

}  // namespace linnet::api::shlink
