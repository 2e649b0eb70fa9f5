#include "cli/commands/doctor_command.hpp"

#include "base/text/time_text.hpp"

namespace linnet::cli {

Exit run_doctor(const ClientFlags& flags) {
  const Result<ApiClient> client = ApiClient::connect(flags);
  if (!client) return fail(client.error().message);
  const Result<Json> answer =
      client->call("GET", "/api/v1/doctor" + query_string({{"now", format_rfc3339(SystemClock().now())}}));
  if (!answer) return fail(answer.error().message);
  std::vector<Row> rows;
  for (const Json& found : (*answer)["findings"].items())
    rows.push_back({plain_text(found["state"]), plain_text(found["check"]), plain_text(found["message"])});
  const Exit printed = print(flags.json ? answer->text() + '\n' : table(rows));
  return (*answer)["ok"].text() == "true" ? printed : Exit::failed;
}

std::string domain_status_table(const Json& status) {
  std::vector<Row> rows;
  for (const Json* const host : {&status, &status["www"]}) {
    if (host->is_null()) continue;
    for (const char* const part : {"dns", "certificate"}) {
      const Json& found = (*host)[part];
      std::string message = plain_text(found["message"]);
      if (!found["error"].is_null()) message += ' ' + plain_text(found["error"]);
      if (!found["next_try_at"].is_null())
        message += fmt::format(" The next try is at {}.", plain_text(found["next_try_at"]));
      rows.push_back({plain_text((*host)["host"]), part, plain_text(found["state"]), message});
    }
  }
  return table(rows);
}

}  // namespace linnet::cli
