// The settings' file, and with each line as an assignment, every setting's own grammar.

#include "app/settings/settings.hpp"

#include "fuzz/fuzzers.hpp"
#include "support/scratch.hpp"

namespace linnet::fuzz {

void settings(std::string_view input) {
  static const test::Scratch scratch;
  const Environment environment{{"HOME", scratch.path("")}};
  const std::vector<std::string_view> lines = split(input, '\n');
  for (const SettingSources& sources : {SettingSources{scratch.file_with("linnet.toml", input), environment},
                                        SettingSources{"", environment, {lines.begin(), lines.end()}}}) {
    const Result<LoadedSettings> loaded = load_settings(sources);
    require(!(loaded ? loaded->listing : loaded.error().message).empty(), "there is a listing or a reason");
  }
}

}  // namespace linnet::fuzz
