// The peer for durable creates: bare SQLite, inserting 64-row transactions under a random unique index.
//
// usage: sqlite_baseline FILE ROWS SECONDS
// It fills the table up to ROWS, inserts for SECONDS, and prints the rows a second.

#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "backends/sqlite/connection.hpp"
#include "links/codes/code_format.hpp"

namespace {

using Connection = linnet::sqlite::FileConnection;

void insert_rows(Connection& database, std::int64_t count, std::mt19937_64& random) {
  constexpr std::uint64_t codes = 3'521'614'606'208;
  const std::string target = "https://www.example.com/" + std::string(86, 'x');
  database.execute("BEGIN");
  for (std::int64_t i = 0; i < count; ++i) {
    database.execute("INSERT OR IGNORE INTO links (code, target, created_at) VALUES (?, ?, ?)",
                     linnet::CodeFormat().spell(random() % codes, 7), target, linnet::SystemClock().now());
  }
  database.execute("COMMIT");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  Connection database(arguments.at(1));
  database.run_script(R"(
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      CREATE TABLE IF NOT EXISTS links (id INTEGER PRIMARY KEY, code TEXT UNIQUE, target TEXT, created_at INTEGER);)");
  std::mt19937_64 random(std::random_device{}());
  const std::int64_t stored = database.single<std::int64_t>("SELECT max(id) FROM links").value_or(0);
  insert_rows(database, std::stoll(arguments.at(2)) - stored, random);
  database.run_script("PRAGMA wal_checkpoint(RESTART)");

  constexpr int rows_in_transaction = 64;
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> spent{};
  double rows = 0;
  while (spent.count() < std::stod(arguments.at(3))) {
    insert_rows(database, rows_in_transaction, random);
    rows += rows_in_transaction;
    spent = std::chrono::steady_clock::now() - start;
  }
  std::cout << rows / spent.count() << '\n';
} catch (const std::exception& failure) {
  std::cerr << "sqlite_baseline: " << failure.what() << '\n';
  return 1;
}
