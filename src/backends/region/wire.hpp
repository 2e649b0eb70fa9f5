// What another region says to the home region, as Protocol Buffers. Nodes of different versions talk, so a
// tag never changes its meaning.
#pragma once

#include "base/bytes/protobuf.hpp"
#include "clicks/store/outbox.hpp"
#include "links/fields/link_record.hpp"
#include "links/model/audit.hpp"
#include "links/model/creation.hpp"
#include "links/model/spending.hpp"

namespace linnet {

namespace region {

/// Where a home node takes a region's calls. The body is a Bundle of Calls, and the reply a Bundle of
/// Replies.
inline constexpr std::string_view path = "/api/region/v1";
inline constexpr std::size_t max_body_bytes = std::size_t{64} << 20;

/// Encoded messages, which share one request.
struct Bundle {
  std::vector<std::string> messages;
};

/// An edit that was worked out in another region.
struct Replacement {
  LinkKey key;
  Actor actor;
  /// It has the version that it was made from. If the stored link has another, the answer is a `conflict`.
  Link link;
  /// If not, the clicks that have been spent meanwhile stay spent.
  bool sets_clicks_spent = false;
};

/// One of these is set.
struct Call {
  /// How many ids to lease.
  std::optional<std::uint64_t> lease_ids;
  std::optional<CreateBatch> create;
  std::optional<Replacement> replace;
  std::optional<ClickRequest> spend_click;
  std::optional<Shipment> fold;
};

template <class T>
struct Reply {
  bool is_done = false;
  T value{};
  Error error{};
};

/// What one item of a create was answered.
struct ItemOutcome {
  std::optional<Created> created;
};

}  // namespace region

namespace proto {

template <>
struct Codec<region::Bundle> : Message<Member<1, &region::Bundle::messages>> {};
template <>
struct Codec<region::Call> : Message<Member<1, &region::Call::lease_ids>, Member<2, &region::Call::create>,
                                     Member<3, &region::Call::replace>, Member<4, &region::Call::spend_click>,
                                     Member<5, &region::Call::fold>> {};
template <class T>
struct Codec<region::Reply<T>>
    : Message<Member<1, &region::Reply<T>::is_done>, Member<2, &region::Reply<T>::value>,
              Member<3, &region::Reply<T>::error>> {};
template <>
struct Codec<region::ItemOutcome> : Message<Member<1, &region::ItemOutcome::created>> {};
template <>
struct Codec<region::Replacement>
    : Message<Member<1, &region::Replacement::key>, Member<2, &region::Replacement::actor>,
              Member<3, &region::Replacement::link>, Member<4, &region::Replacement::sets_clicks_spent>> {};

template <>
struct Codec<Error> : Message<Member<1, &Error::code>, Member<2, &Error::message>> {};
template <>
struct Codec<IdBlock> : Message<Member<1, &IdBlock::first>, Member<2, &IdBlock::end>> {};
template <>
struct Codec<LinkKey> : Message<Member<1, &LinkKey::domain>, Member<2, &LinkKey::code>> {};
template <>
struct Codec<Actor> : Message<Member<1, &Actor::id>, Member<2, &Actor::at>> {};
template <>
struct Codec<NewLink>
    : Message<Member<1, &NewLink::link>, Member<2, &NewLink::has_alias>, Member<3, &NewLink::reuse_existing>,
              Member<4, &NewLink::chose_redirect_type>, Member<5, &NewLink::reuses_only_own>> {};
template <>
struct Codec<CreateItem> : Message<Member<1, &CreateItem::position>, Member<2, &CreateItem::fingerprint>,
                                   Member<3, &CreateItem::new_link>> {};
template <>
struct Codec<CreateBatch> : Message<Member<1, &CreateBatch::caller>, Member<2, &CreateBatch::idempotency_key>,
                                    Member<3, &CreateBatch::now>, Member<4, &CreateBatch::items>> {};
template <>
struct Codec<ClickRequest> : Message<Member<1, &ClickRequest::key>, Member<2, &ClickRequest::now>,
                                     Member<3, &ClickRequest::receipt>> {};
template <>
struct Codec<Spending>
    : Message<Member<1, &Spending::is_granted>, Member<2, &Spending::link>, Member<3, &Spending::is_repeat>> {
};
template <>
struct Codec<Shipment::Batch>
    : Message<Member<1, &Shipment::Batch::sequence>, Member<2, &Shipment::Batch::bytes>> {};
template <>
struct Codec<Shipment> : Message<Member<1, &Shipment::run>, Member<2, &Shipment::batches>> {};

}  // namespace proto

}  // namespace linnet
