// The commands' names and flags. This is the only file that includes CLI11.

#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/text/unicode.hpp"
#include "cli/command_tree.hpp"
#include "cli/commands/account_commands.hpp"
#include "cli/commands/backup_commands.hpp"
#include "cli/commands/bulk_commands.hpp"
#include "cli/commands/doctor_command.hpp"
#include "cli/commands/link_commands.hpp"
#include "cli/commands/move_command.hpp"
#include "cli/commands/serve_command.hpp"
#include "cli/commands/stats_command.hpp"
#include "cli/commands/transfer_commands.hpp"

namespace linnet::cli {
namespace {

CommandTree tree_of(const CLI::App& command) {
  CommandTree tree{command.get_name(), command.get_description()};
  for (const CLI::Option* const option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    CommandTree::Option& entry = tree.options.emplace_back();
    for (const std::string& name : option->get_snames()) entry.flags.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) entry.flags.push_back("--" + name);
    if (option->get_items_expected_max() > 0)
      entry.value_name = entry.flags.empty() ? option->get_name() : option->get_type_name();
    entry.help = option->get_description();
  }
  for (const CLI::App* const inner : command.get_subcommands({})) tree.commands.push_back(tree_of(*inner));
  return tree;
}

class CommandLine {
 public:
  CommandLine(std::string program, const Environment& environment) : program_(std::move(program)) {
    client_.sources.environment = environment;
    app_.set_version_flag("--version", "linnet " LINNET_VERSION);
    app_.require_subcommand(0, 1);
    add_server_commands();
    add_client_flags(add_command(app_, "doctor", "Look for faults in how a running server is set up",
                                 [this] { return run_doctor(client_); }));
    add_move();
    add_reshard();
    add_backup("backup", "Copy the embedded store into one file, even while it serves", "Overwrite the file",
               back_up_data);
    add_backup("restore", "Verify a backup, and unpack it into a data directory",
               "Set aside the data that is there", restore_data);
    add_shorten();
    add_links();
    add_tags();
    add_stats();
    add_transfers();
    for (const AccountCommand& command : account_commands()) add_account_command(command);
  }

  Exit run(std::vector<std::string> arguments) {
    // These two are for the build and for the shells' completion scripts.
    if (arguments == std::vector<std::string>{"__manual"}) return print(manual_of(tree_of(app_)));
    if (!arguments.empty() && arguments.front() == "__complete")
      return print(completions_of(tree_of(app_), {arguments.begin() + 1, arguments.end()}));
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::done : Exit::wrong_usage;
    }
    if (https_host_) {
      const auto implied = https_assignments(*https_host_);
      if (!implied) return misused("--https: " + implied.error().message);
      client_.sources.assignments.insert(client_.sources.assignments.begin(), implied->begin(),
                                         implied->end());
    }
    // Other flags win over --set, wherever they stand.
    std::ranges::copy(flag_assignments_, std::back_inserter(client_.sources.assignments));
    if (action_) return action_();
    std::cerr << app_.help();
    return Exit::wrong_usage;
  }

 private:
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& summary,
                        const std::function<Exit()>& action) {
    return *parent.add_subcommand(name, summary)->callback([this, action] { action_ = action; });
  }

  /// A flag that is a setting's short form.
  void add_setting_flag(CLI::App& command, const std::string& flag, const std::string& key,
                        const std::string& value_name, const std::string& help) {
    const auto assign = [this, key](const std::string& value) {
      flag_assignments_.push_back(key + '=' + value);
    };
    command.add_option_function<std::string>(flag, assign, help)->type_name(value_name);
  }

  void add_setting_flags(CLI::App& command) {
    command.add_option("--config", client_.sources.file, "A TOML file of settings")->type_name("FILE");
    command.add_option("--set", client_.sources.assignments, "Any setting; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }

  void add_server_commands() {
    for (CLI::App* const command :
         {&add_command(app_, "serve", "Run the server", [this] { return serve(client_.sources, program_); }),
          &add_command(app_, "config", "Print the settings that serve would use, with secrets hidden",
                       [this] { return print_config(client_.sources); })}) {
      command
          ->add_option("--https", https_host_,
                       "Serve this name on ports 80 and 443, with certificates from Let's Encrypt, whose "
                       "terms you accept")
          ->type_name("HOST");
      add_setting_flag(*command, "--listen", "http.listen", "HOST:PORT",
                       "Where to listen (127.0.0.1:8080); port 0 takes a free one");
      add_setting_flag(*command, "--data", "data.dir", "DIR",
                       "Where the data is kept (~/.local/share/linnet)");
      add_setting_flag(*command, "--base-url", "http.base_url", "URL",
                       "What short URLs start with (the listening address)");
      add_setting_flag(*command, "--threads", "http.threads", "N", "HTTP threads (one for each CPU)");
      add_setting_flag(*command, "--role", "node.role", "ROLE",
                       "What this node does: all, redirect, api or worker (all)");
      add_setting_flags(*command);
    }
  }

  CLI::App& add_client_command(CLI::App& parent, const std::string& name, const std::string& summary,
                               const std::function<Exit(const ApiClient&)>& action) {
    CLI::App& command = add_command(parent, name, summary, [this, action] {
      const auto client = ApiClient::connect(client_);
      return client ? action(*client) : fail(client.error().message);
    });
    command.add_option("--domain", domain_, "The link's domain (the workspace's default one)")
        ->type_name("HOST");
    add_client_flags(command);
    return command;
  }

  void add_client_flags(CLI::App& command) {
    command.add_option("--workspace", client_.workspace, "Another of your workspaces")->type_name("NAME");
    command.add_flag("--json", client_.json, "Print JSON");
    command
        .add_option("--server", client_.server,
                    "The server (LINNET_SERVER, the data directory's, or http://127.0.0.1:8080)")
        ->type_name("URL");
    command
        .add_option("--key", client_.key, "An API key (LINNET_API_KEY, or the data directory's admin.key)")
        ->type_name("KEY");
    add_setting_flag(command, "--data", "data.dir", "DIR",
                     "The data directory to take admin.key and the address from");
  }

  void add_account_command(const AccountCommand& spec) {
    CLI::App*& group = groups_[spec.group];
    if (group == nullptr && !spec.name.empty())
      group = app_.add_subcommand(spec.group, spec.group == "account" ? "Manage your own account"
                                                                      : "Manage " + spec.group + 's')
                  ->require_subcommand(1);
    CLI::App& command =
        add_command(group == nullptr ? app_ : *group, spec.name.empty() ? spec.group : spec.name,
                    spec.summary, [this, &spec] { return run_account_command(spec, given_, client_); });
    for (const Argument& argument : spec.arguments) {
      const auto take = [this, &argument](const std::string& value) { given_[argument.field] = value; };
      if (argument.kind == Argument::Kind::truth) {
        command.add_flag_function(
            argument.name + ",!--no" + argument.name.substr(1),
            [take](std::int64_t count) { take(count > 0 ? "true" : "false"); }, argument.help);
      } else {
        command.add_option_function<std::string>(argument.name, take, argument.help)
            ->required(!argument.name.starts_with('-'));
      }
    }
    add_client_flags(command);
  }

  CLI::App& add_link_command(CLI::App& parent, const std::string& name, const std::string& summary,
                             const std::function<Exit(const LinkCommands&)>& action) {
    return add_client_command(parent, name, summary, [this, action](const ApiClient& client) {
      return action(LinkCommands(client, domain_, client_.json));
    });
  }

  /// A flag whose text is sent as one of a link's fields.
  void add_text_flag(CLI::App& command, const std::string& flag, const std::string& field,
                     const std::string& help) {
    command.add_option_function<std::string>(
        flag, [this, field](const std::string& text) { link_.texts[field] = text; }, help);
  }

  static void add_repeated_flag(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                                const std::string& help) {
    command.add_option(flag, values, help + "; may be repeated")->allow_extra_args(false);
  }

  /// Those that make no sense for many links at once.
  void add_own_flags(CLI::App& command) {
    add_text_flag(command, "--external-id", "external_id",
                  "Your own key for the link, unique in the workspace");
    add_repeated_flag(command, "--tag", link_.tags, "A tag");
    add_detail_flags(command);
  }

  void add_new_link_flags(CLI::App& command) {
    command.add_option("--alias", link_.alias, "The code to use, in place of a generated one");
    add_repeated_flag(command, "--also", link_.added_aliases, "One more alias for the link");
    add_own_flags(command);
  }

  void add_change_flags(CLI::App& command, const std::string& status_flag) {
    command.add_option("--url", link_.url, "Where the link leads");
    command.add_option(status_flag, link_.status, "active, disabled, quarantined or banned");
    add_repeated_flag(command, "--add-tag", link_.added_tags, "A tag to add");
    add_repeated_flag(command, "--remove-tag", link_.removed_tags, "A tag to remove");
    command.add_flag("--clear-tags", link_.clear_tags, "Remove all tags");
  }

  void add_detail_flags(CLI::App& command) {
    add_text_flag(command, "--title", "title", "A title, for lists and search");
    add_text_flag(command, "--notes", "notes", "Notes for your team, which visitors never see");
    add_text_flag(command, "--expired-url", "expired_url", "Where it leads once it is expired or used up");
    command.add_option("--expires", link_.expires, "A span (12h, 7d), a date, an RFC 3339 time, or never")
        ->type_name("WHEN");
    command.add_option("--starts", link_.starts, "A span, a date, an RFC 3339 time, or now")
        ->type_name("WHEN");
    command.add_option("--max-clicks", link_.max_clicks, "How many visits it is for; 0 for no limit")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--password", link_.password,
                       "What visitors must give; - reads it from standard input, and \"\" removes it");
    command.add_flag_function(
        "--forward-query,!--no-forward-query",
        [this](std::int64_t count) { link_.forward_query = count > 0; }, "Pass the short URL's query on");
    command.add_flag_function(
        "--forward-path,!--no-forward-path", [this](std::int64_t count) { link_.forward_path = count > 0; },
        "Pass on what follows the code in the path");
    command.add_option("--redirect-type", link_.redirect_type, "301, 302, 307 or 308");
  }

  void add_filter_flags(CLI::App& command) {
    const auto add = [&](const std::string& flag, const std::string& name, const std::string& help) {
      return command.add_option_function<std::string>(
          flag, [this, name](const std::string& text) { list_.filters[name] = text; }, help);
    };
    command.get_option("--domain")->description("Only those on this domain");
    add("-q,--search", "q", "Only those that have all of these words, or this short URL");
    add("--tag", "tag", "Only those with this tag");
    add("--status", "status", "Only those with this status, such as active, expired or deleted");
    add("--external-id", "external_id", "Only the one with this external id")
        ->check([](const std::string& id) { return std::string(id.empty() ? "It is empty." : ""); });
  }

  void add_transfers() {
    CLI::App& command = add_client_command(
        app_, "import", "Import links from a file, or from a running shortener",
        [this](const ApiClient& client) { return import_links(client, import_, domain_, client_.json); });
    command
        .add_option("file", import_.source,
                    "CSV, JSON, SQL or a list of URLs; - for standard input; with --from, an address")
        ->required();
    CLI::Option* const from =
        command.add_option("--from", import_.peer_kind, "The kind of shortener that runs at the address")
            ->check(CLI::IsMember({"shlink", "yourls", "kutt"}));
    command
        .add_option("--from-key", import_.peer_key,
                    "Its API key or signature token; - reads it from standard input")
        ->type_name("KEY")
        ->needs(from);
    command.add_flag("--dry-run", import_.is_dry_run, "Show what would happen, and change nothing");
    command.add_option("--on-conflict", import_.on_conflict, "For a code that is here already (report)")
        ->check(CLI::IsMember({"report", "update"}));
    command.add_flag("--trust-targets", import_.trusts_targets,
                     "For admins: keep intranet, ftp: and chained targets");
    command
        .add_option("--map-domain", import_.domain_map, "Put one domain's links on another; may be repeated")
        ->type_name("OLD=NEW")
        ->allow_extra_args(false);
    command
        .add_option("--column", import_.columns,
                    "Which column has a field, by name or number; may be repeated")
        ->type_name("FIELD=COLUMN")
        ->allow_extra_args(false);
    command.add_option("--tz", import_.zone, "The zone of dates that have none (UTC)")->type_name("ZONE");
    command.add_option("--date-order", import_.date_order, "For dates such as 01/02/2024")
        ->check(CLI::IsMember({"dmy", "mdy"}));

    CLI::App& out =
        add_client_command(app_, "export", "Write links to standard output", [this](const ApiClient& client) {
          return export_links(client, list_, format_.empty() && client_.json ? "jsonl" : format_, domain_);
        });
    out.add_option("--format", format_, "The format (csv)")->check(CLI::IsMember({"csv", "jsonl"}));
    add_filter_flags(out);
  }

  void add_move() {
    CLI::App& command =
        add_command(app_, "move", "Move a stopped server's data to PostgreSQL, or its clicks to ClickHouse",
                    [this] { return move_data(client_.sources, secret_from(destination_)); });
    command.add_option("--to", destination_, "The database; - reads it from standard input")
        ->type_name("URL")
        ->required();
    add_setting_flag(command, "--data", "data.dir", "DIR", "Where the data is now (~/.local/share/linnet)");
    command.add_option("--config", client_.sources.file, "A TOML file of settings")->type_name("FILE");
  }

  void add_backup(const std::string& name, const std::string& summary, const std::string& replacing,
                  decltype(&back_up_data) action) {
    CLI::App& command = add_command(
        app_, name, summary, [this, action] { return action(client_.sources, destination_, replaces_); });
    command.add_option("FILE", destination_, "The backup")->required();
    command.add_flag("--replace", replaces_, replacing);
    add_setting_flag(command, "--data", "data.dir", "DIR", "The data directory (~/.local/share/linnet)");
    add_setting_flags(command);
  }

  void add_reshard() {
    add_setting_flags(add_command(app_, "reshard",
                                  "Spread the links evenly over store.shard_urls, while nodes serve",
                                  [this] { return reshard_store(client_.sources); }));
  }

  void add_shorten() {
    CLI::App& command = add_link_command(app_, "shorten", "Create a link and print its short URL",
                                         [this](const auto& links) { return links.shorten(link_); });
    command.add_option("url", link_.url, "Where the link leads")->required();
    command.add_flag("--reuse", link_.reuse, "Print the earlier link to this URL, if there is one");
    add_new_link_flags(command);
  }

  void add_links() {
    CLI::App& group = *app_.add_subcommand("links", "Find, change and organise links")->require_subcommand(1);
    const std::string code_help = "The link's code or short URL";

    CLI::App& list = add_link_command(group, "list", "List links, newest first",
                                      [this](const auto& links) { return links.list(list_); });
    add_filter_flags(list);
    list.add_option("--limit", list_.limit, "How many to list (50)")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    list.add_flag("--all", list_.all, "List them all");
    list.add_option("--sort", list_.sort, "The order (newest)")
        ->check(CLI::IsMember({"newest", "oldest", "code", "clicks"}));
    list.add_flag("--count", list_.count, "Print only how many there are");

    add_link_command(group, "show", "Show one link", [this](const auto& links) { return links.show(code_); })
        .add_option("code", code_, code_help)
        ->required();

    add_link_command(group, "history", "Show a link's latest changes",
                     [this](const auto& links) { return links.history(code_); })
        .add_option("code", code_, code_help)
        ->required();
    CLI::App& qr = add_link_command(group, "qr", "Write a link's QR code to standard output",
                                    [this](const auto& links) { return links.draw_qr(code_, format_); });
    qr.add_option("code", code_, code_help)->required();
    qr.add_option("--format", format_, "svg or png (svg)");

    CLI::App& edit = add_link_command(group, "edit", "Change a link; --tag replaces its tags",
                                      [this](const auto& links) { return links.edit(code_, link_); });
    edit.add_option("code", code_, code_help)->required();
    add_change_flags(edit, "--status");
    add_repeated_flag(edit, "--add-alias", link_.added_aliases, "One more alias for the link");
    add_repeated_flag(edit, "--remove-alias", link_.removed_aliases,
                      "An extra alias that is to stop working");
    add_own_flags(edit);
    add_edit_all(group);

    CLI::App& duplicate =
        add_link_command(group, "duplicate", "Create a link like another, and print its short URL",
                         [this](const auto& links) { return links.duplicate(code_, link_); });
    duplicate.add_option("code", code_, code_help)->required();
    duplicate.add_option("--url", link_.url, "Where the new link leads");
    add_new_link_flags(duplicate);

    CLI::App& move = add_link_command(group, "move", "Move a link to another workspace",
                                      [this](const auto& links) { return links.move(code_, destination_); });
    move.add_option("code", code_, code_help)->required();
    move.add_option("--to", destination_, "The workspace")->type_name("NAME")->required();

    add_link_command(group, "delete", "Delete links; their codes stay taken",
                     [this](const auto& links) { return links.remove(codes_); })
        .add_option("code", codes_, code_help)
        ->required();
    add_link_command(group, "restore", "Bring deleted links back",
                     [this](const auto& links) { return links.restore(codes_); })
        .add_option("code", codes_, code_help)
        ->required();
    add_link_command(group, "erase-clicks", "Erase links' clicks, for good",
                     [this](const auto& links) { return links.erase_clicks(codes_); })
        .add_option("code", codes_, code_help)
        ->required();
  }

  void add_edit_all(CLI::App& group) {
    CLI::App& command = add_client_command(
        group, "edit-all", "Change, delete or restore every link that the filters match",
        [this](const ApiClient& client) {
          return BulkCommands(client, client_.json).edit_all(list_, domain_, link_, edit_all_);
        });
    command.get_option("--domain")->check([](const std::string& host) {
      return std::string(host.empty() ? "It is empty." : "");
    });
    add_filter_flags(command);
    command.add_flag("--all", list_.all, "Every link, in place of a filter");
    command.add_flag("--dry-run", edit_all_.is_dry_run, "Show what would change, and change nothing");
    CLI::Option* const removes = command.add_flag("--delete", edit_all_.removes, "Delete them");
    command.add_flag("--restore", edit_all_.restores, "Restore them; needs --status deleted")
        ->excludes(removes);
    command.add_option("--replace-host", edit_all_.hosts, "Change this host in their destinations")
        ->type_name("OLD=NEW");
    add_change_flags(command, "--set-status");
    add_detail_flags(command);
  }

  void add_tags() {
    CLI::App& group = *app_.add_subcommand("tag", "Manage tags")->require_subcommand(1);
    const auto add = [&](const std::string& name, const std::string& summary,
                         const std::function<Exit(const BulkCommands&)>& action) -> CLI::App& {
      CLI::App& command = add_client_command(group, name, summary, [this, action](const ApiClient& client) {
        return action(BulkCommands(client, client_.json));
      });
      command.remove_option(command.get_option("--domain"));
      return command;
    };
    add("list", "List the tags that are in use", &BulkCommands::list_tags);
    CLI::App& rename = add("rename", "Rename a tag on every link, or merge it into another",
                           [this](const auto& bulk) { return bulk.replace_tag(code_, destination_); });
    rename.add_option("tag", code_, "The tag")->required();
    rename.add_option("name", destination_, "Its new name")->required();
    add("delete", "Take a tag off every link",
        [this](const auto& bulk) { return bulk.replace_tag(code_, std::nullopt); })
        .add_option("tag", code_, "The tag")
        ->required();
  }

  void add_stats() {
    CLI::App& command = add_client_command(
        app_, "stats", "Show the clicks of a link, of a tag or of all links",
        [this](const ApiClient& client) { return print_stats(client, stats_, domain_, client_.json); });
    CLI::Option* const code = command.add_option("code", stats_.code, "The link's code or short URL");
    command.add_option("--tag", stats_.tag, "Of the links with this tag")
        ->excludes(code)
        // A script's unset variable would otherwise give one client the figures of all.
        ->check([](const std::string& tag) {
          return tag.empty() ? "It is empty. Leave it out for all links." : "";
        });
    command.add_option("--from", stats_.from, "A date or an RFC 3339 time (30 days before the end)")
        ->type_name("WHEN");
    command.add_option("--to", stats_.to, "A date, which is included, or an RFC 3339 time (now)")
        ->type_name("WHEN");
    command.add_option("--interval", stats_.interval, "minute, hour, day or month (day)");
    command.add_option("--tz", stats_.zone, "A time zone, such as Europe/Paris (UTC)")->type_name("ZONE");
    for (const Trait trait : people_traits) {
      std::string flag = fmt::format("--{}", trait_names[trait]);
      std::ranges::replace(flag, '_', '-');
      command
          .add_option(
              flag, stats_.filters[trait],
              fmt::format("Only clicks with this {}; repeat it for any of several", trait_names[trait]))
          ->type_name("VALUE")
          ->allow_extra_args(false);
    }
    command.add_flag("--compare", stats_.compares, "Compare with the period before");
    command
        .add_option("--csv", stats_.csv,
                    "Print one table as CSV: series, links, clicks, or a breakdown such as countries")
        ->type_name("TABLE");
  }

  CLI::App app_{"Linnet, a self-hosted URL shortener.", "linnet"};
  std::string program_;
  std::function<Exit()> action_;
  ClientFlags client_;
  std::vector<std::string> flag_assignments_;
  std::optional<std::string> https_host_;
  std::string domain_;
  std::string code_;
  std::vector<std::string> codes_;
  LinkFlags link_;
  ListFlags list_;
  EditAllFlags edit_all_;
  StatsFlags stats_;
  ImportFlags import_;
  std::string format_;
  std::string destination_;
  bool replaces_ = false;
  GivenArguments given_;
  std::map<std::string, CLI::App*> groups_;
};

}  // namespace

Exit run(const std::vector<std::string>& arguments, const Environment& environment) {
  if (arguments.empty()) return Exit::wrong_usage;
  if (const auto bad = std::ranges::find_if_not(arguments, is_utf8); bad != arguments.end()) {
    return misused(quote(*bad) + " is not UTF-8 text. Is the terminal set to UTF-8?");
  }
  return CommandLine(arguments.front(), environment).run({arguments.begin() + 1, arguments.end()});
}

}  // namespace linnet::cli
