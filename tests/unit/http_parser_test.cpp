#include <gtest/gtest.h>

#include <random>

#include "http/h1/body_decoder.hpp"
#include "http/response.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using namespace http;

/// Reads requests from pieces as a connection does, and describes all that it found.
std::string read_requests(const std::vector<std::string_view>& pieces) {
  std::string found;
  std::string unparsed;
  RequestHead head;
  BodyDecoder body;
  for (const std::string_view piece : pieces) {
    for (unparsed += piece; !unparsed.empty();) {
      if (!body.is_done()) {
        const auto used = body.decode(unparsed, found);
        if (!used) return found + "<bad body>";
        unparsed.erase(0, *used);
        continue;
      }
      const HeadOutcome outcome = parse_head(unparsed, head);
      if (const auto* const bad = std::get_if<Malformed>(&outcome))
        return found + fmt::format("<{}>", bad->status);
      if (std::holds_alternative<Incomplete>(outcome)) break;
      found += fmt::format("<{} {} {} ?{} {}", head.method, head.host, head.path, head.query,
                           head.keep_alive ? "keep" : "close");
      for (const Field& field : head.fields) found += fmt::format(" {}={}", field.name, field.value);
      found += '>';
      body = BodyDecoder(head);
      unparsed.erase(0, std::get<HeadSize>(outcome).bytes);
    }
  }
  return found;
}

constexpr std::string_view conversation =
    "POST /a?b=c?d HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: Chunked\r\n\r\n3;x=y\r\nabc\r\n00A "
    "\r\n01234\r\n789\r\n0\r\nT: v\r\n\r\n"
    "PUT http://other HTTP/1.1\r\nhost:h\r\nContent-Length: 2\r\nA-Rather-Long_Name.1:\t a\tb "
    "\r\nE:\r\n\r\nhi\r\n"
    "GET /é HTTP/1.0\r\n\r\n";

TEST(HttpParser, ARequestSplitAtAnyByteParsesTheSame) {
  const std::string expected =
      "<POST h /a ?b=c?d keep Host=h Transfer-Encoding=Chunked>abc01234\r\n789"
      "<PUT other / ? keep host=h Content-Length=2 A-Rather-Long_Name.1=a\tb E=>hi<GET  /é ? close>";
  std::vector<std::string_view> bytes;
  for (std::size_t at = 0; at <= conversation.size(); ++at) {
    ASSERT_EQ(read_requests({conversation.substr(0, at), conversation.substr(at)}), expected) << at;
    bytes.push_back(conversation.substr(at, 1));
  }
  EXPECT_EQ(read_requests(bytes), expected);
}

TEST(HttpParser, OnlyAShortPathOfAGetIsGuessed) {
  const auto guess = [](const std::string& start) {
    return std::string(guess_path(start + " HTTP/1.1\r\nHost: example.com\r\n\r\n"));
  };
  for (std::size_t size = 0; size < 80; ++size) {
    const std::string path = "/" + std::string(size, 'a');
    EXPECT_EQ(guess("GET " + path), path.size() < 64 ? path : "");
    EXPECT_EQ(guess("GET " + path + "?b=c"), path.size() < 64 ? path : "");
    EXPECT_EQ(guess_path("GET " + path), "");
  }
  EXPECT_EQ(guess("POST /a"), "");
}

TEST(HttpParser, DamagedRequestsFailTheSameHoweverTheyAreSplit) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string damaged(conversation);
    damaged[random() % damaged.size()] = "\r\n\0 :;f\xff"[random() % 8];
    const std::string_view all = damaged;
    const std::size_t at = random() % all.size();
    ASSERT_EQ(read_requests({all.substr(0, at), all.substr(at)}), read_requests({all})) << all;
  }
}

TEST(HttpParser, RefusesWhatAProxyMightFrameOtherwise) {
  for (const std::string fields :
       {"Content-Length: 1\r\nTransfer-Encoding: chunked", "Content-Length: 1\r\nContent-Length: 2",
        "Content-Length: +1", "Content-Length: 99999999999999999999", "Content-Length : 1",
        "Transfer-Encoding: gzip, chunked", "Transfer-Encoding: identity", "A: b\r\n folded", "A: b\nC: d",
        "A: b\rC: d", "Host: again", ": nameless"}) {
    EXPECT_EQ(read_requests({"POST / HTTP/1.1\r\nHost: h\r\n" + fields + "\r\n\r\n"}), "<400>") << fields;
  }
  for (const std::string chunks :
       {"x\r\n", "-1\r\n", "1\nA", "1\r\nAB\r\n", "10000000000000000\r\n", "0\r\nGET / HTTP/1.1\r\n"}) {
    EXPECT_TRUE(read_requests({"POST / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n", chunks})
                    .ends_with("<bad body>"))
        << chunks;
  }
  EXPECT_EQ(read_requests({"GET / HTTP/1.1\r\n\r\n"}), "<400>");
  EXPECT_EQ(read_requests({"PRI * HTTP/2.0\r\n"}), "<505>");
  EXPECT_EQ(read_requests({"\x16\x03\x01"}), "<400>");
}

TEST(HttpParser, TakesAHeadOfExactly32KiB) {
  const auto head_of = [](std::size_t size) {
    return "GET / HTTP/1.0\r\nA: " + std::string(size - 23, 'a') + "\r\n\r\n";
  };
  EXPECT_TRUE(read_requests({head_of(32768)}).starts_with("<GET"));
  EXPECT_EQ(read_requests({head_of(32769)}), "<431>");
}

TEST(HttpResponse, NoValueCanStartAnotherField) {
  Response response;
  EXPECT_THROW(response.add_field("Location", "https://example.com/\r\nSet-Cookie: a=b"), std::logic_error);
}

}  // namespace
}  // namespace linnet::test
