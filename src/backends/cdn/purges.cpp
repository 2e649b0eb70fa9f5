#include "backends/cdn/purges.hpp"

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "http/client.hpp"

namespace linnet::cdn {
namespace {

using Tags = std::vector<std::string>;

Result<http::Reply> send(http::OutboundRequest request) {
  request.timeout = Seconds(5);
  request.most_reply_bytes = std::size_t{1} << 20;
  request.fields.insert(request.fields.end(), {"User-Agent: Linnet", "Expect:"});
  auto reply = http::fetch(request);
  // A plain cache answers 404 or 412 for what it did not have.
  const bool had_none = reply && request.method == "PURGE" && (reply->status == 404 || reply->status == 412);
  if (reply && reply->status / 100 != 2 && !had_none) return unavailable("its status is {}", reply->status);
  return reply;
}

Result<> purge_cloudflare(const CdnOptions& options, const std::string& zone, const Tags& tags) {
  const auto reply = send(
      {.method = "POST",
       .url = fmt::format("{}/client/v4/zones/{}/purge_cache",
                          options.urls.empty() ? "https://api.cloudflare.com" : options.urls.front(), zone),
       .fields = {"Authorization: Bearer " + options.token, "Content-Type: application/json"},
       .body = JsonWriter().begin_object().name("tags").strings(tags).end_object().take(),
       .goes_direct = false});
  if (!reply) return reply.error();
  return Json::parse(reply->body).value_or(Json())["success"].text() == "true"
             ? Result<>()
             : unavailable("it reports no success");
}

Result<> purge_fastly(const CdnOptions& options, const std::string& service, const Tags& tags) {
  const auto reply = send(
      {.method = "POST",
       .url = fmt::format("{}/service/{}/purge",
                          options.urls.empty() ? "https://api.fastly.com" : options.urls.front(), service),
       .fields = {"Fastly-Key: " + options.token, "Content-Type: application/json",
                  "Accept: application/json"},
       .body = JsonWriter().begin_object().name("surrogate_keys").strings(tags).end_object().take(),
       .goes_direct = false});
  return reply ? Result<>() : reply.error();
}

/// Cloudflare takes 100 tags in a request, and Fastly 256. A Purger has 100 at most.
Result<> purge_by_tags(const CdnOptions& options, std::span<const PurgedLink> links) {
  Tags tags(links.size());
  std::ranges::transform(links, tags.begin(), &PurgedLink::tag);
  for (const std::string& id : options.ids) {
    if (Result<> done =
            (options.kind == CdnKind::cloudflare ? purge_cloudflare : purge_fastly)(options, id, tags);
        !done)
      return done;
  }
  return Done{};
}

Result<> purge_by_urls(const CdnOptions& options, std::span<const PurgedLink> links) {
  Result<> outcome;
  for (const std::string& cache : options.urls) {
    for (const PurgedLink& link : links) {
      http::OutboundRequest request{.method = "PURGE",
                                    .url = cache + link.path,
                                    .fields = {"Host: " + link.host, "Surrogate-Key: " + link.tag}};
      if (!options.token.empty()) request.fields.push_back("Authorization: Bearer " + options.token);
      if (const auto reply = send(std::move(request)); !reply) {
        outcome = reply.error();
        break;
      }
    }
  }
  return outcome;
}

}  // namespace

Purge make_purge(const CdnOptions& options) {
  return std::bind_front(options.kind == CdnKind::http ? purge_by_urls : purge_by_tags, options);
}

}  // namespace linnet::cdn
