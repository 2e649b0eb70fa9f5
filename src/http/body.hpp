#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/async/budget.hpp"
#include "base/async/future.hpp"
#include "base/result.hpp"

namespace linnet::http {

struct BodyPiece {
  std::string bytes;
  bool is_last = false;
};

/// Gives a body's next piece. It is not called again until that has settled, nor after the last piece.
using BodySource = std::function<Future<Result<BodyPiece>>()>;

/// A request's body. The socket is read only as fast as this is, and a client that expects 100 Continue
/// hears it at the first read. One reader may use it, from any thread.
class Body {
 public:
  /// `first` is what arrived with the head.
  Body(BodyPiece first, BodySource rest, std::uint64_t declared_size)
      : first_(std::move(first)), rest_(std::move(rest)), declared_size_(declared_size) {}

  Future<Result<BodyPiece>> read_some();
  /// Fails with `too_large` as soon as the body is known to be over `limit` bytes.
  Future<Result<std::string>> read_all(std::size_t limit);
  /// What `read_all` gathers past a form's worth then counts against `budget`, for as long as this lives.
  void charge_to(Budget& budget) { loan_ = Budget::Loan(budget); }
  void charge_to_nobody() { loan_ = {}; }

 private:
  BodyPiece first_;
  BodySource rest_;
  std::uint64_t declared_size_;
  Budget::Loan loan_;
};

}  // namespace linnet::http
