#include <gtest/gtest.h>

#include <deque>

#include "base/async/budget.hpp"
#include "base/async/periodic.hpp"
#include "base/async/single_flight.hpp"
#include "base/async/thread_pool.hpp"
#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "base/system/file.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using namespace std::string_literals;

TEST(Periodic, ASlowRunDelaysTheNextOnlyByTheLongestRest) {
  std::atomic<int> runs = 0;
  const auto slow_work = [&] {
    std::this_thread::sleep_for(Milliseconds(5));
    ++runs;
    return ready<Result<bool>>(false);
  };
  const Periodic job("test", Milliseconds(1), slow_work, 1'000'000, Milliseconds(2));
  EXPECT_TRUE(eventually([&] { return runs >= 2; }));
}

TEST(Periodic, GoesOnAfterAnException) {
  const Scratch scratch;
  std::atomic<int> runs = 0;
  const auto work = [&]() -> Future<Result<bool>> {
    if (++runs == 1) throw std::logic_error("At once.");
    if (runs > 2) return ready<Result<bool>>(false);
    return run_on(*Executor::current(), []() -> Result<bool> { throw std::logic_error("Later."); });
  };
  const Periodic job("test", Milliseconds(1), work);
  EXPECT_TRUE(eventually([&] { return runs >= 3; }));
  EXPECT_EQ(scratch.metric("linnet_background_failures_total"), 2);
}

TEST(Future, AnExceptionThatNobodyWaitsForIsReported) {
  const Scratch scratch;
  ThreadPool thread("test", 1);
  run_on(thread, []() -> Done { throw std::logic_error("Detached."); }).detach();
  thread.post([] { throw std::logic_error("Posted."); });
  EXPECT_EQ(run_on(thread, [] { return 1; }).wait(), 1);
  EXPECT_EQ(scratch.metric("linnet_background_failures_total"), 2);
}

TEST(Text, FindsAControlCharacterAtAnyPlace) {
  for (std::size_t size = 0; size < 50; ++size) {
    for (const char plain : {' ', '~', '\x80', '\xff'}) {
      ASSERT_EQ(find_control(std::string(size, plain)), size);
      for (std::size_t at = 0; at < size; ++at) {
        std::string text(size, plain);
        text[at] = "\0\x1f\x7f"[at % 3];
        ASSERT_EQ(find_control(text), at);
      }
    }
  }
}

TEST(Text, FindsAByteThatIsNotUtf8AtAnyPlace) {
  std::string text(100, 'a');
  EXPECT_TRUE(is_utf8(text));
  for (char& byte : text) {
    byte = '\x80';
    EXPECT_FALSE(is_utf8(text));
    byte = 'a';
  }
}

TEST(Text, DecodesAsABrowserDoes) {
  EXPECT_EQ(percent_decode("%41%4a%2541"), "AJ%41");
  EXPECT_EQ(percent_decode("%-1%zz%4%"), "%-1%zz%4%");
}

TEST(Text, StaysTextInPagesAndTerminals) {
  EXPECT_EQ(escape_html("<a b='&\">"), "&lt;a b=&#39;&amp;&quot;&gt;");
  EXPECT_EQ(printable("é\x1b[2J\xff\u009b"), "é\ufffd[2J\ufffd\ufffd");
}

TEST(Time, TakesAnyOffsetAndGivesUtc) {
  EXPECT_EQ(format_rfc3339(must(parse_rfc3339("2028-03-01T05:44:59.1239+05:45"))),
            "2028-02-29T23:59:59.123Z");
  EXPECT_EQ(format_rfc3339(must(parse_rfc3339("1969-12-31t18:00:00.5-05:00"))), "1969-12-31T23:00:00.500Z");
  EXPECT_EQ(format_http_date(must(parse_rfc3339("1994-11-06T08:49:37Z"))), "Sun, 06 Nov 1994 08:49:37 GMT");
}

TEST(Time, BeyondTheFourDigitYearsIsWrittenAsTheirEnd) {
  const Milliseconds ages(std::int64_t{1} << 52);
  for (const Instant time : {Instant::min(), Instant(-ages)}) {
    EXPECT_EQ(format_rfc3339(time), "0000-01-01T00:00:00Z");
    EXPECT_EQ(format_http_date(time), "Sat, 01 Jan 0000 00:00:00 GMT");
  }
  for (const Instant time : {Instant::max(), Instant(ages)}) {
    EXPECT_EQ(format_rfc3339(time), "9999-12-31T23:59:59.999Z");
    EXPECT_EQ(format_http_date(time), "Fri, 31 Dec 9999 23:59:59 GMT");
  }
}

TEST(Time, GuessesNothing) {
  for (const char* text : {"", "2027-01-01", "2027-01-01T00:00:00", "2027-02-29T00:00:00Z",
                           "2027-01-01T24:00:00Z", "2027-01-01T00:00:00.Z", "2027-01-01T00:00:00+0100",
                           "9999-12-31T23:00:00-05:00", "2027-01-01T00:00:00Z "}) {
    EXPECT_FALSE(parse_rfc3339(text)) << text;
  }
}

TEST(Json, GivesBackWhatItWasGiven) {
  const std::string text =
      R"({"z":[1.10,-0,1e400,123456789012345678901234567890,null,true],"a\"":"é\n\u0000\\","":{}})";
  EXPECT_EQ(must(Json::parse(text)).text(), text);
  EXPECT_EQ(must(Json::parse("\xef\xbb\xbf { \"b\" : \"\\u00e9\", \"a\" : -7 } ")).canonical_text(),
            R"({"a":-7,"b":"é"})");
  for (const char* number : {"7", "-7", "0.5", "1E+2"}) EXPECT_EQ(must(Json::parse(number)).text(), number);
}

TEST(Json, IsWrittenWholeAtAnyLength) {
  for (std::size_t length = 0; length < 2000; ++length) {
    const std::string plain(length, 'x');
    JsonWriter out;
    out.begin_array().string(plain + '"').null().string(plain).end_array();
    ASSERT_EQ(out.take(), fmt::format(R"(["{0}\"",null,"{0}"])", plain));
  }
}

TEST(Json, AWholeNumberMayHaveAFractionOfZero) {
  EXPECT_EQ(must(Json::parse("301.00")).integer(), 301);
  for (const char* number : {"301.5", "301.0e1", "9223372036854775808"})
    EXPECT_FALSE(must(Json::parse(number)).integer()) << number;
}

TEST(Json, NamesWhatIsWrong) {
  EXPECT_TRUE(Json::parse(std::string(32, '[') + std::string(32, ']')));
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {std::string(33, '[') + std::string(33, ']'), "nested"},
           {R"({"a":1,"a":2})", "twice"},
           {"{} {}", "follows"},
           {"\"\xff\"", "UTF-8"},
           {R"("\ud800")", "not valid"},
           {"{'a':1}", "byte"}}) {
    EXPECT_TRUE(contains(error_of(Json::parse(text)).message, cause)) << text;
  }
}

TEST(TextFile, ReadsWhatEditorsSave) {
  const Scratch scratch;
  for (const std::string& bytes :
       {"é\nb"s, "\xef\xbb\xbfé\r\nb"s, "é\rb"s, "\xff\xfe\xe9\0\n\0b\0"s, "\xfe\xff\0\xe9\0\n\0b"s}) {
    EXPECT_EQ(must(read_text_file(scratch.file_with("text", bytes))), "é\nb");
  }
  EXPECT_TRUE(contains(error_of(read_text_file(scratch.file_with("text", "\xe9"))).message, "UTF-8"));
}

Future<bool> comes_home(Executor& home, Executor& away) {
  co_await MoveTo(home);
  co_await run_on(away, Executor::current);
  co_return Executor::current() == &home;
}

TEST(Future, ACoroutineGoesOnWhereItWas) {
  ThreadPool home("home", 1);
  ThreadPool away("away", 2);
  for (int i = 0; i < 1000; ++i) ASSERT_TRUE(comes_home(home, away).wait());
}

TEST(Future, ABugOrADroppedPromiseReachesTheWaiter) {
  ThreadPool pool("pool", 1);
  EXPECT_THROW(run_on(pool, []() -> int { throw std::range_error("bug"); }).wait(), std::range_error);
  auto orphan = Promise<int>().future();
  EXPECT_THROW(orphan.wait(), std::logic_error);
}

TEST(SingleFlight, CallersWhoComeDuringARunShareTheNextOne) {
  std::deque<Promise<Result<int>>> runs;
  SingleFlight<int> flight([&] { return runs.emplace_back().future(); });
  auto first = flight.run();
  auto second = flight.run();
  auto third = flight.run();
  ASSERT_EQ(runs.size(), 1);
  runs[0].set(1);
  ASSERT_EQ(runs.size(), 2);
  runs[1].set(2);
  EXPECT_EQ(must(std::move(first)), 1);
  EXPECT_EQ(must(std::move(second)), 2);
  EXPECT_EQ(must(std::move(third)), 2);
  EXPECT_EQ(runs.size(), 2);
}

TEST(Budget, LendsWhatOthersHaveGivenBack) {
  Budget budget(100);
  Budget::Loan first(budget);
  Budget::Loan second(budget);
  EXPECT_TRUE(first.raise_to(40) && first.raise_to(60) && second.raise_to(40));
  EXPECT_FALSE(second.raise_to(41));
  first = {};
  EXPECT_TRUE(second.raise_to(100));
  EXPECT_TRUE(first.raise_to(1000));
}

TEST(JumpFilter, BelievesAJumpAheadOnlyOnceItHasLastedAnHour) {
  using namespace std::chrono_literals;
  const Instant start(1000h);
  const SteadyTime steady;
  JumpFilter filter;
  EXPECT_EQ(filter.earliest(start, steady), start);
  EXPECT_EQ(filter.earliest(start + 12s, steady + 10s), start + 12s);
  EXPECT_EQ(filter.earliest(start + 500h, steady + 20s), start + 22s);
  EXPECT_EQ(filter.earliest(start + 32s, steady + 30s), start + 32s);
  EXPECT_EQ(filter.earliest(start - 500h, steady + 40s), start - 500h);
  EXPECT_EQ(filter.earliest(start + 52s, steady + 50s), start + 52s);

  EXPECT_EQ(filter.earliest(start + 500h, steady + 1h), start + 1h + 2s);
  EXPECT_EQ(filter.earliest(start + 500h + 59min, steady + 119min), start + 119min + 2s);
  EXPECT_EQ(filter.earliest(start + 501h, steady + 2h), start + 501h);
}

TEST(Metrics, ASeriesIsTheSumOfItsMeters) {
  Metrics metrics;
  metrics.counter("hits_total", "Hits.", "kind=\"a\"").add(2);
  metrics.counter("hits_total", "Hits.", "kind=\"a\"").add(3);
  EXPECT_EQ(metrics.render(),
            "# HELP hits_total Hits.\n# TYPE hits_total counter\nhits_total{kind=\"a\"} 5\n");
}

}  // namespace
}  // namespace linnet::test
