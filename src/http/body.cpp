#include "http/body.hpp"

namespace linnet::http {

Future<Result<BodyPiece>> Body::read_some() {
  if (first_.bytes.empty() && !first_.is_last) return rest_();
  return ready<Result<BodyPiece>>(BodyPiece{std::exchange(first_.bytes, {}), first_.is_last});
}

Future<Result<std::string>> Body::read_all(std::size_t limit) {
  constexpr std::size_t free_bytes = 16 * std::size_t{1024};
  std::string content = std::exchange(first_.bytes, {});
  for (bool is_whole = first_.is_last; declared_size_ <= limit && content.size() <= limit;) {
    if (content.size() > free_bytes && !loan_.raise_to(content.size()))
      co_return unavailable("Too many large bodies are arriving at once. Try again.");
    if (is_whole) co_return content;
    CO_TRY_ASSIGN(const BodyPiece piece, co_await rest_());
    content += piece.bytes;
    is_whole = piece.is_last;
  }
  co_return make_error(ErrorCode::too_large, "The body is over this call's limit of {} bytes.", limit);
}

}  // namespace linnet::http
