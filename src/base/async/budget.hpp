#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace linnet {

/// A limit on the bytes that several borrowers hold together. The budget only counts, and allocates nothing.
/// It must outlive its loans. Any thread may borrow.
class Budget {
 public:
  explicit Budget(std::size_t bytes) : most_(bytes) {}

  /// One borrower's share of a budget, returned when the loan is destroyed. For one thread at a time.
  class Loan {
   public:
    Loan() = default;
    explicit Loan(Budget& budget) : budget_(&budget) {}
    Loan(Loan&& other) noexcept : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
    Loan& operator=(Loan&& other) noexcept {
      std::swap(budget_, other.budget_);
      std::swap(bytes_, other.bytes_);
      return *this;
    }
    ~Loan() {
      if (bytes_ > 0) budget_->lent_ -= bytes_;
    }

    /// Grows the loan to `bytes` in all. Returns false, and leaves the loan as it was, if the budget has too
    /// little left. A loan without a budget has no limit.
    [[nodiscard]] bool raise_to(std::size_t bytes) {
      if (budget_ == nullptr || bytes <= bytes_) return true;
      const std::size_t more = bytes - bytes_;
      if (budget_->lent_.fetch_add(more) + more > budget_->most_) {
        budget_->lent_ -= more;
        return false;
      }
      bytes_ = bytes;
      return true;
    }

   private:
    Budget* budget_ = nullptr;
    std::size_t bytes_ = 0;
  };

 private:
  std::size_t most_;
  std::atomic<std::size_t> lent_ = 0;
};

}  // namespace linnet
