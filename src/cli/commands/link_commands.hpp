#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/api_client.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// The flags that describe a link. Those that are absent are not sent.
struct LinkFlags {
  std::optional<std::string> url;
  std::optional<std::string> alias;
  /// By field, for the flags whose text goes to the server as it is.
  std::map<std::string, std::string> texts;
  std::optional<std::string> expires;
  std::optional<std::string> starts;
  std::optional<std::string> password;
  std::optional<std::uint64_t> max_clicks;
  std::optional<bool> forward_query;
  std::optional<bool> forward_path;
  std::optional<std::string> status;
  std::optional<int> redirect_type;
  std::vector<std::string> tags;
  std::vector<std::string> added_tags;
  std::vector<std::string> removed_tags;
  std::vector<std::string> added_aliases;
  std::vector<std::string> removed_aliases;
  bool clear_tags = false;
  bool reuse = false;
};

/// The JSON of a create or an edit. `aliases` is left out if it is null.
Result<std::string> link_body(const LinkFlags& flags, const std::vector<std::string>* aliases = nullptr);

struct ListFlags {
  /// By the API's names for them. A flag that was not given has no entry.
  std::map<std::string, std::string> filters;
  std::string sort;
  std::size_t limit = 50;
  bool all = false;
  bool count = false;

  [[nodiscard]] std::vector<std::pair<std::string_view, std::string>> as_parameters(
      const std::string& domain) const {
    std::vector<std::pair<std::string_view, std::string>> parameters(filters.begin(), filters.end());
    parameters.emplace_back("domain", domain);
    return parameters;
  }
};

/// `linnet shorten` and `linnet links …`.
class LinkCommands {
 public:
  LinkCommands(const ApiClient& client, std::string domain, bool json)
      : client_(client), domain_(std::move(domain)), json_(json) {}

  [[nodiscard]] Exit shorten(const LinkFlags& flags) const;
  [[nodiscard]] Exit list(const ListFlags& flags) const;
  [[nodiscard]] Exit show(std::string_view code) const;
  [[nodiscard]] Exit history(std::string_view code) const;
  [[nodiscard]] Exit draw_qr(std::string_view code, const std::string& format) const;
  [[nodiscard]] Exit edit(std::string_view code, const LinkFlags& flags) const;
  [[nodiscard]] Exit duplicate(std::string_view code, const LinkFlags& flags) const;
  [[nodiscard]] Exit move(std::string_view code, const std::string& workspace) const;
  /// These go on past a code that fails.
  [[nodiscard]] Exit remove(const std::vector<std::string>& codes) const;
  [[nodiscard]] Exit restore(const std::vector<std::string>& codes) const;
  [[nodiscard]] Exit erase_clicks(const std::vector<std::string>& codes) const;

 private:
  [[nodiscard]] Exit count(const ListFlags& flags) const;
  /// The API takes the whole list, so this reads the link first, and changes only the version that it read.
  [[nodiscard]] Exit edit_with_aliases(std::string_view code, const LinkFlags& flags) const;
  /// Reports each as {field: code}, or as the code after `words`.
  [[nodiscard]] Exit delete_each(const std::vector<std::string>& codes, const std::string& part,
                                 std::string_view field, const std::string& words) const;
  [[nodiscard]] Result<Json> call(std::string_view method, std::string_view code,
                                  const std::string& action = {}, std::string body = {},
                                  std::vector<std::string> fields = {}) const;
  [[nodiscard]] Exit print_link(const Result<Json>& link) const;
  [[nodiscard]] Exit print_short_url(const Result<Json>& link) const;

  const ApiClient& client_;
  std::string domain_;
  bool json_;
};

}  // namespace linnet::cli
