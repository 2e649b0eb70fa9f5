#include "safety/checks/list_files.hpp"

#include "base/system/file.hpp"
#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

constexpr std::size_t largest_file = std::size_t{256} << 20;

/// The words of a line, up to a # comment. A spreadsheet may have put commas between them, and quotes around
/// them.
std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!line.empty() && !line.starts_with('#')) {
    const std::string_view to_space = line.substr(0, line.find_first_of(" \t\""));
    const std::string_view word = contains(to_space.substr(0, to_space.find_first_of(",;")), '/')
                                      ? to_space
                                      : to_space.substr(0, to_space.find_first_of(",;"));
    if (!word.empty()) words.push_back(word);
    line.remove_prefix(std::min(line.size(), word.size() + 1));
  }
  return words;
}

Result<> read_list(const std::string& path, bool blocks, HostLists& lists, const Log& log) {
  TRY_ASSIGN(const std::string text, read_text_file(path, largest_file));
  std::size_t skipped = 0;
  for (std::size_t number = 0; const std::string_view line : split(text, '\n')) {
    ++number;
    std::vector<std::string_view> words = words_of(line);
    // A hosts file gives an address first, and starts with the machine's own names.
    if (words.size() > 1 && IpAddress::parse(cut(words.front(), '%').before)) {
      words.erase(words.begin());
      std::erase_if(words, [](std::string_view name) { return !contains(name, '.'); });
    }
    for (const std::string_view word : words) {
      const Result<std::string> pattern = parse_pattern(word);
      if (pattern) lists.add(*pattern, blocks);
      if (!pattern && skipped++ == 0)
        log.warning("{}, line {}: {} It is left out, with any more like it.", path, number,
                    pattern.error().message);
    }
  }
  return Done{};
}

}  // namespace

Result<std::unique_ptr<ListFiles>> ListFiles::open(const SafetyOptions& options, const Log& log) {
  auto files = std::make_unique<ListFiles>(options, log);
  TRY(files->reload_if_changed());
  if (files->read_times_.empty()) return files;
  files->watcher_.emplace("list-files", Seconds(2), [self = files.get()] {
    if (const Result<> loaded = self->reload_if_changed(); !loaded)
      self->log_.warning("{} The lists stay as they were.", loaded.error().message);
    return ready<Result<bool>>(false);
  });
  return files;
}

std::shared_ptr<const ListFiles::Content> ListFiles::content() const {
  const std::scoped_lock lock(mutex_);
  return content_;
}

Result<> ListFiles::reload_if_changed() {
  std::vector<std::string> paths = options_.block_files;
  paths.insert(paths.end(), options_.allow_files.begin(), options_.allow_files.end());
  if (!options_.reserved_file.empty()) paths.push_back(options_.reserved_file);
  std::vector<std::filesystem::file_time_type> times(paths.size());
  std::error_code missing;
  std::ranges::transform(paths, times.begin(), [&](const std::string& path) {
    return std::filesystem::last_write_time(path, missing);
  });
  if (std::exchange(read_times_, times) == times) return Done{};

  auto content = std::make_shared<Content>();
  for (std::size_t i = 0; i < options_.block_files.size() + options_.allow_files.size(); ++i) {
    TRY(read_list(paths[i], i < options_.block_files.size(), content->hosts, log_));
  }
  TRY_ASSIGN(const std::string words,
             options_.reserved_file.empty() ? "" : read_text_file(options_.reserved_file, largest_file));
  for (const std::string_view line : split(words, '\n')) {
    for (const std::string_view word : words_of(line)) content->reserved_words.insert(fold_case(word));
  }
  const std::scoped_lock lock(mutex_);
  content_ = std::move(content);
  ++version_;
  return Done{};
}

}  // namespace linnet
