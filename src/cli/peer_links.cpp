#include "cli/peer_links.hpp"

#include <unordered_set>

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "cli/api_client.hpp"
#include "http/client/client.hpp"

namespace linnet::cli {
namespace {

struct PeerPage {
  std::vector<Json> links;
  std::uint64_t total = 0;
};

class PeerClient {
 public:
  PeerClient(const Peer& peer, const WebUrl& url)
      : peer_(peer), root_(url.text()), is_local_(is_local(url.host)) {
    for (const std::string_view ending : {"/yourls-api.php", "/"}) {
      if (root_.ends_with(ending)) root_.resize(root_.size() - ending.size());
    }
  }

  /// Kutt gives no more than this, whatever is asked.
  [[nodiscard]] std::uint64_t page_size() const { return peer_.kind == "kutt" ? 50 : 500; }

  [[nodiscard]] Result<PeerPage> page(std::uint64_t start, std::uint64_t size) const {
    TRY_ASSIGN(const Json reply, ask(start, size));
    const Json& body = peer_.kind == "shlink" ? reply["shortUrls"] : reply;
    const Json* total = &body["total"];
    if (peer_.kind == "shlink") total = &body["pagination"]["totalItems"];
    if (peer_.kind == "yourls") total = &body["stats"]["total_links"];
    const auto count = parse_integer<std::uint64_t>(plain_text(*total));
    if (!count) return foreign_answer();

    PeerPage page{.total = *count};
    if (const Json::Array* const items = body["data"].array()) page.links = *items;
    if (const Json::Object* const members = body["links"].object()) {
      for (const JsonMember& member : *members) page.links.push_back(with_keyword(member.value));
    }
    return page;
  }

 private:
  [[nodiscard]] Error foreign_answer() const {
    return unavailable("{} did not answer as {}'s API does. Is that its address?", root_, peer_.kind);
  }

  /// YOURLS gives only the short URL, and its site may have a path.
  static Json with_keyword(const Json& link) {
    Json::Object members = link.object() != nullptr ? *link.object() : Json::Object();
    const std::string url = plain_text(link["shorturl"]);
    if (link["keyword"].is_null()) members.push_back({"keyword", Json(url.substr(url.rfind('/') + 1))});
    return Json(std::move(members));
  }

  [[nodiscard]] Result<Json> ask(std::uint64_t start, std::uint64_t size) const {
    http::OutboundRequest request{.method = "GET",
                                  .fields = {"Accept: application/json"},
                                  .goes_direct = is_local_,
                                  .timeout = std::chrono::minutes(5)};
    if (peer_.kind == "yourls") {
      request.method = "POST";
      request.url = root_ + "/yourls-api.php";
      request.body = fmt::format("action=stats&filter=last&format=json&start={}&limit={}&signature={}", start,
                                 size, percent_encode(peer_.key, is_unreserved));
    } else {
      // Shlink's dates tie, and it then pages in no fixed order.
      request.url = peer_.kind == "kutt"
                        ? fmt::format("{}/api/v2/links?limit={}&skip={}", root_, size, start)
                        : fmt::format("{}/rest/v3/short-urls?page={}&itemsPerPage={}&orderBy=shortCode-ASC",
                                      root_, (start / size) + 1, size);
      request.fields.push_back("X-Api-Key: " + peer_.key);
    }
    const Result<http::Reply> reply = http::fetch(request);
    if (!reply) return unavailable("Cannot reach {}: {}.", root_, reply.error().message);
    if (reply->status == 401 || reply->status == 403)
      return invalid("{} refused the key that --from-key gives.", root_);
    if (reply->status != 200)
      return unavailable("{} answered with status {}. Is that {}'s address, with the right scheme?", root_,
                         reply->status, peer_.kind);
    Result<Json> json = Json::parse(reply->body);
    if (!json) return foreign_answer();
    return json;
  }

  const Peer& peer_;
  std::string root_;
  bool is_local_;
};

std::string identity_of(const Json& link) {
  return digest(fmt::format("{} {} {} {} {}", link["domain"].text(), link["shortCode"].text(),
                            link["keyword"].text(), link["address"].text(), link["id"].text()));
}

}  // namespace

Result<> fetch_peer_links(const Peer& peer, Progress& progress,
                          const std::function<Result<>(const std::string&)>& keep) {
  const Result<WebUrl> url = WebUrl::parse(printable(trim(peer.url)));
  if (!url) return invalid("The address {} is not valid. {}", quote(peer.url), url.error().message);
  if (peer.key.empty() || has_control_character(peer.key))
    return invalid("Give one of {}'s API keys, with --from-key.", peer.kind);
  const PeerClient client(peer, *url);
  std::unordered_set<std::string> seen;
  std::uint64_t total = 1;
  const auto take = [&](std::uint64_t start, std::uint64_t size) -> Result<std::size_t> {
    TRY_ASSIGN(const PeerPage page, client.page(start, size));
    total = page.total;
    for (const Json& link : page.links) {
      TRY(seen.insert(identity_of(link)).second ? keep(link.text() + '\n') : Done{});
    }
    progress.show("Fetching links", seen.size(), total);
    return page.links.size();
  };
  Result<std::size_t> count = 1;
  for (std::uint64_t start = 0; count && *count > 0 && start < total; start += client.page_size())
    count = take(start, client.page_size());
  // Links that tie in the peer's order can slip between its pages.
  if (count && seen.size() < total && peer.kind != "kutt") count = take(0, total);
  TRY(count);
  if (seen.size() < total)
    return unavailable("{} counts {} links, but gave {}. Try again while nobody adds any.", peer.kind, total,
                       seen.size());
  return Done{};
}

}  // namespace linnet::cli
