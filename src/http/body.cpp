#include "http/body.hpp"

namespace linnet::http {

Future<Result<BodyPiece>> Body::read_some() {
  if (first_.bytes.empty() && !first_.is_last) return rest_();
  return ready<Result<BodyPiece>>(BodyPiece{std::exchange(first_.bytes, {}), first_.is_last});
}

Future<Result<std::string>> Body::read_all(std::size_t limit) {
  std::string content = std::exchange(first_.bytes, {});
  for (bool is_whole = first_.is_last; declared_size_ <= limit && content.size() <= limit;) {
    if (is_whole) co_return content;
    const Result<BodyPiece> piece = co_await rest_();
    if (!piece) co_return piece.error();
    content += piece->bytes;
    is_whole = piece->is_last;
  }
  co_return make_error(ErrorCode::too_large, "The body is over this call's limit of {} bytes.", limit);
}

}  // namespace linnet::http
