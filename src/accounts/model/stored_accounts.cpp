#include "accounts/model/stored_accounts.hpp"

#include "accounts/model/record_json.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

template <class... Kinds>
Lookups lookups_as_one_of(const StoredRecord& record, const Json& object) {
  Lookups lookups;
  std::ignore =
      ((record.kind == Kinds::kind && (lookups = from_stored<Kinds>(record.id, object).lookups(), true)) ||
       ...);
  return lookups;
}

}  // namespace

Lookups lookups_of(const StoredRecord& record) {
  // PostgreSQL's index takes no NUL, and no entry of over 2,700 bytes.
  constexpr std::size_t longest = 2200;
  const Result<Json> object = Json::parse(record.fields);
  if (!object) return {};
  Lookups lookups =
      lookups_as_one_of<Workspace, User, Membership, ApiKey, Invitation, Removed, Domain, Claim, Webhook,
                        HostRule, SecondFactor, Passkey, MailedLink, SharedReport>(record, *object);
  std::erase_if(lookups,
                [](const Lookup& one) { return one.text.size() > longest || contains(one.text, '\0'); });
  return lookups;
}

}  // namespace linnet
