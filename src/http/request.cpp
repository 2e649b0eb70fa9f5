#include "http/request.hpp"

#include "base/text/text.hpp"

namespace linnet::http {

Request::Request(std::string_view head_bytes, const Client& client, Body body, Departure departure)
    : bytes_(head_bytes.begin(), head_bytes.end()),
      client_(client),
      body_(std::move(body)),
      departure_(std::move(departure)) {
  constexpr std::size_t usual_fields = 16;
  head_.fields.reserve(usual_fields);
  parse_head({bytes_.data(), bytes_.size()}, head_);
}

std::vector<Parameter> parse_query(std::string_view query) {
  std::vector<Parameter> parameters;
  while (!query.empty()) {
    const auto [pair, rest] = cut(query, '&');
    const auto [name, value] = cut(pair, '=');
    if (!pair.empty()) parameters.push_back({form_decode(name), form_decode(value)});
    query = rest;
  }
  return parameters;
}

}  // namespace linnet::http
