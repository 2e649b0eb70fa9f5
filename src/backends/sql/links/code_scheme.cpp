#include "backends/sql/links/code_scheme.hpp"

#include <algorithm>

namespace linnet::sql {

Result<std::optional<CodeScheme>> read_scheme(Connection& connection) {
  Query row = connection.query(
      "SELECT code_generator, code_alphabet, code_length, ignores_case, code_key FROM store");
  if (!row.next()) return std::nullopt;
  CodeScheme scheme{
      {row.read<Generator>(), row.read<Alphabet>(), row.read<unsigned>(), row.read<LetterCase>()}};
  const auto key = row.read<std::string_view>();
  if (key.size() != scheme.key.size()) return unavailable("The link store's code key is damaged.");
  std::ranges::copy(key, scheme.key.begin());
  return scheme;
}

void write_scheme(Connection& connection, const CodeScheme& scheme) {
  const CodeFormat& format = scheme.format;
  const std::string key(scheme.key.begin(), scheme.key.end());
  connection.execute(R"(
      INSERT INTO store (code_generator, code_alphabet, code_length, ignores_case, code_key)
      VALUES (?, ?, ?, ?, ?))",
                     format.generator, format.alphabet, format.length, format.letter_case, Blob{key});
}

Result<CodeScheme> settle_scheme(Database& database, const std::optional<CodeFormat>& format) {
  const auto create = [&](Connection& connection) {
    // Another node may have come first.
    if (!read_scheme(connection).value_or(CodeScheme()))
      write_scheme(connection, CodeScheme::with_random_key(format.value_or(CodeFormat())));
    return read_scheme(connection);
  };
  auto stored = database.read(read_scheme).wait();
  if (stored && !*stored) stored = database.write(create).wait();
  TRY(stored);
  const CodeScheme scheme = stored->value_or(CodeScheme());
  TRY(require_same_format(scheme.format, format.value_or(scheme.format)));
  return scheme;
}

}  // namespace linnet::sql
