#pragma once

#include <atomic>
#include <memory>

namespace linnet {

/// Tells the work for a request that its client has left. Copies share one state. Any thread may call.
class Departure {
 public:
  /// One that was not made by this never happens.
  static Departure expected() {
    Departure departure;
    departure.has_left_ = std::make_shared<std::atomic<bool>>(false);
    return departure;
  }

  [[nodiscard]] bool is_expected() const { return has_left_ != nullptr; }
  [[nodiscard]] bool has_happened() const { return has_left_ && *has_left_; }
  void announce() const {
    if (has_left_) *has_left_ = true;
  }

 private:
  std::shared_ptr<std::atomic<bool>> has_left_;
};

}  // namespace linnet
