// What another region says to the home region. Nodes of different versions talk, so a form never changes.

#pragma once

#include "clicks/store/outbox.hpp"
#include "links/model/link_bytes.hpp"
#include "links/store/link_store.hpp"

namespace linnet::region {

/// Where a home node takes a region's calls. The body is a list of them, each as a text, and so is the reply.
inline constexpr std::string_view path = "/api/region/v1";
inline constexpr std::size_t max_body_bytes = std::size_t{64} << 20;

/// A call starts with one of these. Its answer starts with 1, or is 0 and an Error. No number is used again
/// for another form.
enum class Call : std::uint8_t { lease_ids = 0, create = 1, replace = 2, fold = 4, spend_click = 5 };

/// An edit that was worked out far away.
struct Replacement {
  LinkKey key;
  Actor actor;
  /// With the version that it was made from. Against any other, the answer is a `conflict`.
  Link link;
  /// Otherwise the clicks that have been spent meanwhile stay spent.
  bool sets_clicks_spent = false;
};

class Writer {
 public:
  template <class... Values>
  static std::string of(const Values&... values) {
    Writer writer;
    writer.put(values...);
    return std::string(writer.out_.bytes());
  }

 private:
  template <class... Values>
  void put(const Values&... values) {
    (put_one(values), ...);
  }

  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void put_one(T number) {
    out_.write(static_cast<std::uint64_t>(number));
  }
  void put_one(Instant time) { put(time.time_since_epoch().count()); }
  void put_one(const std::string& text) { out_.write_text(text); }
  void put_one(const Link& link) { encode_link(out_, link); }
  template <class T>
  void put_one(const std::optional<T>& maybe) {
    maybe ? put(true, *maybe) : put(false);
  }
  template <class T>
  void put_one(const Result<T>& result) {
    result ? put(true, *result) : put(false, result.error().code, result.error().message);
  }
  template <class T>
  void put_one(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }

  void put_one(const IdBlock& v) { put(v.first, v.end); }
  void put_one(const LinkKey& v) { put(v.domain, v.code); }
  void put_one(const NewLink& v) {
    put(v.link, v.has_alias, v.reuse_existing, v.chose_redirect_type, v.reuses_only_own);
  }
  void put_one(const CreateItem& v) { put(v.position, v.fingerprint, v.new_link); }
  void put_one(const CreateBatch& v) { put(v.caller, v.idempotency_key, v.now, v.items); }
  void put_one(const Created& v) { put(v.link, v.was_reused, v.is_replay); }
  void put_one(const Replacement& v) { put(v.key, v.actor.id, v.actor.at, v.link, v.sets_clicks_spent); }
  void put_one(const Spending& v) { put(v.is_granted, v.link, v.is_repeat); }
  void put_one(const ClickRequest& v) { put(v.key, v.now, v.receipt); }
  void put_one(const Shipment::Batch& v) { put(v.sequence, v.bytes); }
  void put_one(const Shipment& v) { put(v.run, v.batches); }

  VarintWriter out_;
};

/// Reads what a Writer wrote.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : in_(bytes) {}

  template <class T>
  T get() {
    return take(std::type_identity<T>());
  }
  /// Until then, what was read may be anything.
  [[nodiscard]] bool is_whole() const { return in_.at_end() && !in_.failed(); }

 private:
  template <class T>
  using As = std::type_identity<T>;

  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  T take(As<T>) {
    return static_cast<T>(in_.read());
  }
  Instant take(As<Instant>) { return Instant(Milliseconds(in_.read())); }
  std::string take(As<std::string>) { return std::string(in_.read_text()); }
  Link take(As<Link>) { return decode_link(in_); }
  template <class T>
  std::optional<T> take(As<std::optional<T>>) {
    return get<bool>() ? std::optional(get<T>()) : std::nullopt;
  }
  template <class T>
  Result<T> take(As<Result<T>>) {
    return get<bool>() ? Result<T>(get<T>()) : Error{get<ErrorCode>(), get<std::string>()};
  }
  template <class T>
  std::vector<T> take(As<std::vector<T>>) {
    std::vector<T> items;
    for (auto left = get<std::size_t>(); left > 0 && !in_.failed(); --left) items.push_back(get<T>());
    return items;
  }

  IdBlock take(As<IdBlock>) { return {in_.read(), in_.read()}; }
  LinkKey take(As<LinkKey>) { return {get<DomainId>(), get<std::string>()}; }
  NewLink take(As<NewLink>) { return {get<Link>(), get<bool>(), get<bool>(), get<bool>(), get<bool>()}; }
  CreateItem take(As<CreateItem>) {
    return {get<std::uint32_t>(), get<std::string>(), get<std::optional<NewLink>>()};
  }
  CreateBatch take(As<CreateBatch>) {
    return {get<CallerId>(), get<std::string>(), get<Instant>(), get<std::vector<CreateItem>>()};
  }
  Created take(As<Created>) { return {get<Link>(), get<bool>(), get<bool>()}; }
  Replacement take(As<Replacement>) {
    return {get<LinkKey>(), {get<CallerId>(), get<Instant>()}, get<Link>(), get<bool>()};
  }
  Spending take(As<Spending>) { return {get<bool>(), get<Link>(), get<bool>()}; }
  ClickRequest take(As<ClickRequest>) { return {get<LinkKey>(), get<Instant>(), get<std::string>()}; }
  Shipment::Batch take(As<Shipment::Batch>) { return {in_.read(), get<std::string>()}; }
  Shipment take(As<Shipment>) { return {in_.read(), get<std::vector<Shipment::Batch>>()}; }

  VarintReader in_;
};

}  // namespace linnet::region
