#include "transfer/encoding.hpp"

#include <unicode/ucnv.h>
#include <array>
#include <vector>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::transfer {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t piece_bytes = 65536;

/// Text with one stray byte is still UTF-8, since accented words in Windows-1252 are hardly ever valid in it.
bool is_mostly_utf8(Cursor text) {
  std::int64_t balance = 0;
  while (!text.at_end()) {
    const std::string_view line = text.take_line();
    if (!std::ranges::all_of(line, is_ascii)) balance += is_utf8(line) ? 1 : -1;
  }
  return balance >= 0;
}

const char* encoding_of(const Cursor& text) {
  const std::string_view start = text.rest().substr(0, 4);
  if (start == "\xFF\xFE\0\0"sv || start == "\0\0\xFE\xFF"sv) return "UTF-32";
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "UTF-16";
  if (start.size() == 4 && (start[0] == 0) != (start[1] == 0) && (start[0] == 0) == (start[2] == 0))
    return start[0] == 0 ? "UTF-16BE" : "UTF-16LE";
  return start.starts_with("\xEF\xBB\xBF") || is_mostly_utf8(text) ? nullptr : "windows-1252";
}

Result<Cursor> convert(Cursor text, const char* encoding, const std::string& folder) {
  TRY_ASSIGN(auto spool, Spool::open(folder));
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  std::vector<char> converted(piece_bytes * 4);
  while (!text.at_end()) {
    const std::string_view piece = text.take(piece_bytes);
    const char* in = std::to_address(piece.begin());
    char* out = converted.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &out, out + converted.size(), &in, in + piece.size(),
                   pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(), 0,
                   text.at_end() ? 1 : 0, &status);
    if (U_FAILURE(status) != 0)
      return invalid("The file starts as {}, but is damaged or cut short. Save it again as UTF-8.", encoding);
    TRY(spool.append({converted.data(), out}));
  }
  return Cursor::over(spool);
}

}  // namespace

Result<Cursor> decode(const Spool& file) {
  Result<Cursor> text = Cursor::over(file);
  if (!text) return text;
  const std::string_view start = text->rest();
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0"))
    return invalid("This is a workbook or a zip file. Save its sheet as CSV, or unpack it, and import that.");
  if (start.starts_with("\x1F\x8B")) return invalid("This file is compressed with gzip. Unpack it first.");
  if (const char* const encoding = encoding_of(*text)) text = convert(*text, encoding, file.folder());
  if (!text) return text;
  while (text->skip("\xEF\xBB\xBF")) {
  }
  if (contains(text->rest().substr(0, 256), '\0'))
    return invalid("This is not a text file. Give CSV, JSON, SQL or a list of URLs.");
  return text;
}

}  // namespace linnet::transfer
