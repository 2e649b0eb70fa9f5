#include "backends/postgres/client/server.hpp"

#include "backends/postgres/client/libpq.hpp"
#include "backends/sql/connection.hpp"
#include "base/text/text.hpp"

namespace linnet::postgres {
namespace {

using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

Options parse(const std::string& url) {
  return {libpq().PQconninfoParse(url.c_str(), nullptr), libpq().PQconninfoFree};
}

/// An option's value for each host, or one for them all.
std::vector<std::string_view> values_of(const Options& options, std::string_view name) {
  for (const PQconninfoOption* option = options.get(); option != nullptr && option->keyword != nullptr;
       ++option) {
    if (option->keyword == name && option->val != nullptr && *option->val != 0)
      return split(option->val, ',');
  }
  return {""};
}

}  // namespace

void Finish::operator()(pg_conn* handle) const { libpq().PQfinish(handle); }

std::string one_line(std::string_view message) {
  std::string line;
  for (const std::string_view part : split(trim(message), '\n'))
    line += fmt::format("{}{}", line.empty() ? "" : " ", trim(part));
  if (line.ends_with('.') || line.ends_with('?')) line.pop_back();
  return line;
}

Result<> check_url(const std::string& url) {
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://"))
    return invalid("It must start with postgresql://, as in postgresql://USER:PASSWORD@HOST/DATABASE.");
  TRY(load_library<Libpq>());
  const Options options = parse(url);
  if (!options)
    return invalid(
        "It has a parameter that libpq does not know, or a % or a space that is not percent-encoded.");
  // An @ in these parts shows an unescaped password, some of which would be taken for the host or the
  // database, and show in messages.
  const auto holds_at = [&](std::string_view name) {
    return std::ranges::any_of(values_of(options, name),
                               [](std::string_view value) { return contains(value, '@'); });
  };
  if (holds_at("host") || holds_at("port") || holds_at("dbname"))
    return invalid("In a password, write @ as %40 and / as %2F.");
  return Done{};
}

/// Tries the hosts one by one, because libpq's own fail-over gives up at a host that takes a connection and
/// then closes it, as a proxy in front of a dead server does.
Handle dial(Server& server) {
  const Options options = parse(server.url);
  const std::array lists{values_of(options, "host"), values_of(options, "hostaddr"),
                         values_of(options, "port")};
  const std::size_t count = std::max(lists[0].size(), lists[1].size());
  const std::size_t first = server.last_host;
  std::string causes;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t host = (first + i) % count;
    const auto its = [&](std::size_t list, const char* usual) {
      const std::string_view value = lists.at(list)[host % lists.at(list).size()];
      return std::string(value.empty() && lists.at(list).size() > 1 ? usual : value);
    };
    const std::array place{its(0, ""), its(1, ""), its(2, "5432")};
    // The URL, passed as "dbname", overrides the options before it, and is overridden by those after it.
    const std::array<const char*, 9> names{"connect_timeout",
                                           "target_session_attrs",
                                           "fallback_application_name",
                                           "dbname",
                                           "client_encoding",
                                           "host",
                                           "hostaddr",
                                           "port"};
    const std::array<const char*, 9> values{"2",
                                            server.is_primary ? "read-write" : "any",
                                            "linnet",
                                            server.url.c_str(),
                                            "UTF8",
                                            place[0].c_str(),
                                            place[1].c_str(),
                                            place[2].c_str()};
    Handle handle(libpq().PQconnectdbParams(names.data(), values.data(), 1));
    if (libpq().PQstatus(handle.get()) == CONNECTION_OK) {
      server.last_host = host;
      return handle;
    }
    causes += (causes.empty() ? "" : "; ") + one_line(libpq().PQerrorMessage(handle.get()));
  }
  throw sql::Failure(causes, sql::Failure::Kind::unreachable);
}

}  // namespace linnet::postgres
