#pragma once

// Bodies of requests and responses, as streams of pieces.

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

/// Returns a body's next piece. Do not call it again until that future has settled, nor after the last piece.
using BodySource = std::function<Future<Result<BodyPiece>>()>;

/// A request's body. The socket is read only as fast as the body is, and a client that expects 100 Continue
/// is sent it at the first read. One reader may use the body, from any thread.
class Body {
 public:
  /// `first` is the part that arrived with the request's head, and `rest` gives the remainder.
  Body(BodyPiece first, BodySource rest, std::uint64_t declared_size)
      : first_(std::move(first)), rest_(std::move(rest)), declared_size_(declared_size) {}

  Future<Result<BodyPiece>> read_some();
  /// Fails with `too_large` as soon as the body is known to be over `limit` bytes.
  Future<Result<std::string>> read_all(std::size_t limit);
  /// Makes `read_all` count a body of over 16 KiB against `budget`, until this Body is destroyed.
  void charge_to(Budget& budget) { loan_ = Budget::Loan(budget); }
  void charge_to_nobody() { loan_ = {}; }

 private:
  BodyPiece first_;
  BodySource rest_;
  std::uint64_t declared_size_;
  Budget::Loan loan_;
};

}  // namespace linnet::http
