// Aliases, and the paths that lead to them.

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "fuzz/fuzzers.hpp"
#include "links/codes/alias.hpp"
#include "links/codes/counter_codes.hpp"
#include "links/codes/stems.hpp"
#include "resolve/spellings.hpp"

namespace linnet::fuzz {

void aliases(std::string_view input) {
  static constexpr Caller admin{admin_key_caller, first_workspace, true};
  static const CounterCodes counter({});
  if (const auto id = counter.id_of(input))
    require(counter.code_of(*id) == Code::trusted(std::string(input)), "an id has one code");

  for (const LetterCase letter_case : {LetterCase::matters, LetterCase::ignored}) {
    for (const Spelling& spelling : spellings_of(default_domain, input, letter_case))
      require(spelling.key.code.size() <= max_code_bytes && is_utf8(spelling.key.code),
              "a key is short text");

    for (const Result<Code>& code : {check_alias(input, default_domain, admin),
                                     check_imported_code(input, default_domain, admin, letter_case)}) {
      if (!code) continue;
      const std::string path = encode_code(code->text());
      require(std::ranges::all_of(path, is_visible), "a code fits a field");
      const std::vector<Spelling> spellings = spellings_of(default_domain, path, letter_case);
      require(!spellings.empty() && spellings.front().key == LinkKey::of(default_domain, *code, letter_case),
              "a short URL leads to its link");
      for (const Spelling& spelling : spellings)
        require(stem_of(spelling.key) == stem_of(spellings.front().key), "a visit stays within its stem");
    }
  }
}

}  // namespace linnet::fuzz
