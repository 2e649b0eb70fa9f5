#include "links/model/link_bytes.hpp"

#include <algorithm>

namespace linnet {

void encode_link(VarintWriter& out, const Link& link) {
  const auto numbers = [&](auto... values) { (out.write(static_cast<std::uint64_t>(values)), ...); };
  const auto count = [](Instant time) { return time.time_since_epoch().count(); };
  const Lifecycle& life = link.lifecycle;
  numbers(link.id, link.domain, link.workspace, link.creator);
  out.write_text(link.code.text());
  out.write_text(link.target.text());
  numbers(link.redirect_type, count(life.expires_at), life.state, life.is_deleted, life.is_exhausted);
  out.write_text(link.title);
  numbers(link.tags.size());
  for (const std::string& tag : link.tags) out.write_text(tag);
  out.write_text(link.metadata);
  numbers(count(link.created_at), count(link.updated_at), link.version);
  out.write_text(link.options.encode());
  numbers(link.clicks_spent);
}

Link decode_link(VarintReader& in) {
  const auto text = [&] { return std::string(in.read_text()); };
  const auto time = [&] { return Instant(Milliseconds(in.read())); };
  const auto tags = [&] {
    std::vector<std::string> all(in.read_count());
    std::ranges::generate(all, text);
    return all;
  };
  return {LinkId{in.read()},
          static_cast<DomainId>(in.read()),
          static_cast<WorkspaceId>(in.read()),
          CallerId{in.read()},
          Code::trusted(text()),
          TargetUrl::trusted(text()),
          static_cast<RedirectType>(in.read()),
          {time(), static_cast<LinkState>(in.read()), in.read() != 0, in.read() != 0},
          text(),
          tags(),
          text(),
          time(),
          time(),
          static_cast<std::uint32_t>(in.read()),
          LinkOptions::decode(in.read_text()),
          in.read()};
}

}  // namespace linnet
