// Reads JSON and JSON Lines.

#include "base/json/json.hpp"
#include "base/text/text.hpp"
#include "transfer/cells/columns.hpp"

namespace linnet::transfer {
namespace {

/// The size of the JSON string that `text` starts with. An unclosed string takes the rest of its line.
std::size_t string_size(std::string_view text) {
  std::size_t i = 1;
  for (; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return i;
}

/// The size of the JSON object that `text` starts with, or zero if the object does not end within `text`.
std::size_t object_size(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"')
      i += string_size(text.substr(i)) - 1;
    else if (text[i] == '{')
      ++depth;
    else if (text[i] == '}' && --depth == 0)
      return i + 1;
  }
  return 0;
}

/// An object flattened into a row's names and texts. A member one level down is named "outer.inner".
struct Flat {
  static constexpr std::size_t longest_name = 100;

  explicit Flat(const Json& object) {
    for (const auto& [name, value] : *object.object()) {
      if (value.object() == nullptr || name == "metadata") {
        add(name, value);
        continue;
      }
      // No known field has so long a name, and each inner member's name would hold a copy of it.
      if (name.size() > longest_name) continue;
      for (const JsonMember& inner : *value.object()) add(name + '.' + inner.name, inner.value);
    }
    if (const auto status = std::ranges::find(names, "status");
        status != names.end() && object["banned"].text() == "true")
      texts[status - names.begin()] = "disabled";
  }

  void add(const std::string& name, const Json& value) {
    names.push_back(name);
    if (equals_ignoring_case(name, "banned")) {
      texts.emplace_back(value.text() == "true" ? "disabled" : "");
    } else if (value.string() != nullptr) {
      texts.push_back(*value.string());
    } else {
      texts.push_back(value.is_null() ? "" : value.text());
    }
  }

  std::vector<std::string> names;
  std::vector<std::string> texts;
};

/// Finds the objects that have a link's target, at any depth, and holds only one in memory at a time.
class JsonReader final : public RowReader {
 public:
  JsonReader(Cursor text, ColumnMap map) : text_(std::move(text)), map_(std::move(map)) {
    Cursor ahead = text_;
    if (!ahead.take_line().starts_with('{')) return;
    while (ahead.skip("\n") || ahead.skip("\r")) {
    }
    is_lines_ = ahead.rest().starts_with('{');
  }

  std::optional<Row> next() override {
    // An object is scanned whole before it is entered or given up, so deep nesting has the same bytes scanned
    // again and again. This caps that work.
    constexpr std::size_t most_looks = 64;
    while (move_to_object()) {
      if (looked_at_ > most_looks * (passed_ + longest_row)) {
        while (!text_.at_end()) text_.take(longest_row);
        is_cut_ = true;
        return Row{
            ++number_,
            invalid("The JSON is nested too deeply, or its objects do not end. The rest was not read.")};
      }
      if (std::optional<Result<Cells>> cells = take_object()) return Row{++number_, std::move(*cells)};
    }
    if (std::exchange(depth_, 0) <= 0 || is_cut_) return std::nullopt;
    return Row{++number_,
               invalid("The JSON ends before its brackets close, so links may be missing. Export it again.")};
  }

  [[nodiscard]] std::unique_ptr<RowReader> copy() const override {
    return std::make_unique<JsonReader>(*this);
  }
  [[nodiscard]] double progress() const override { return text_.progress(); }

  /// Fills in the layout from the last object that was read.
  void describe(Layout& layout) const {
    layout.headers = names_;
    layout.columns = columns_.value_or(ByField<std::size_t>());
  }
  [[nodiscard]] bool has_list() const { return has_list_; }

 private:
  bool move_to_object() {
    for (text_.skip_space(); !text_.at_end(); text_.skip_space()) {
      const char c = text_.rest().front();
      if (c == '{') return true;
      depth_ += (c == '[' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
      has_list_ = has_list_ || (c == ']' && previous_ == '[');
      previous_ = c;
      text_.take(c == '"' ? string_size(text_.rest().substr(0, longest_row)) : 1);
    }
    return false;
  }

  /// Reads the object at the cursor as a row. Returns nothing, and steps into the object, if it only wraps
  /// links or stands beside them.
  std::optional<Result<Cells>> take_object() {
    std::string_view ahead = text_.rest().substr(0, longest_row);
    if (is_lines_) ahead = cut(ahead, '\n').before;
    const std::size_t size = object_size(ahead);
    looked_at_ += size > 0 ? size : ahead.size();
    const Result<Json> object =
        size > 0 ? Json::parse(ahead.substr(0, size), 2 * Json::max_depth)
                 : invalid("The object does not end, or is over {} bytes long.", longest_row);
    const bool is_entry = previous_ != ':' && (depth_ > 0 || is_lines_);
    if (object) {
      const Flat flat(*object);
      // A file's outermost object may give the old server's URL beside its links.
      const bool is_link = has_target(flat.names) && (depth_ > 0 || is_lines_ || !holds_links(*object));
      if (is_link || (is_entry && !holds_links(*object))) {
        pass(size);
        TRY(columns_);
        return is_link ? Result<Cells>(pick_cells(flat.texts, *columns_))
                       : invalid(
                             "The object has no member that is named as a link's target usually is, such as "
                             "\"long_url\".");
      }
    } else if (is_entry) {
      is_cut_ = size == 0 && ahead.size() == text_.rest().size();
      pass(size > 0 || (!is_lines_ && !is_cut_) ? std::max<std::size_t>(size, 1) : ahead.size());
      return object.error();
    }
    text_.take(1);
    ++depth_;
    previous_ = '{';
    return std::nullopt;
  }

  void pass(std::size_t size) {
    text_.take(size);
    passed_ += size;
    previous_ = '}';
  }

  /// Whether one of the names is a target's. The last match is cached, since a file's objects are mostly
  /// alike.
  bool has_target(const std::vector<std::string>& names) {
    if (names != names_) {
      names_ = names;
      columns_ = match_columns(names_, map_);
    }
    return columns_ && (*columns_)[Field::long_url];
  }

  /// Whether an object wraps a list of links, as phpMyAdmin's tables and the pages of an API do.
  static bool holds_links(const Json& object) {
    return std::ranges::any_of(std::to_array({"data", "links", "items", "shortUrls"}), [&](const char* name) {
      return object[name].array() != nullptr || object[name].object() != nullptr;
    });
  }

  Cursor text_;
  ColumnMap map_;
  bool is_lines_ = false;
  bool is_cut_ = false;
  /// Whether an empty array was seen, which is how a valid file with no links looks.
  bool has_list_ = false;
  int depth_ = 0;
  char previous_ = 0;
  /// The bytes scanned, counting repeats, and the bytes consumed as rows.
  std::uint64_t looked_at_ = 0;
  std::uint64_t passed_ = 0;
  std::uint64_t number_ = 0;
  std::vector<std::string> names_;
  Result<ByField<std::size_t>> columns_;
};

}  // namespace

Result<std::unique_ptr<RowReader>> read_json(Cursor text, const ColumnMap& map, Layout& layout) {
  constexpr std::uint64_t rows_to_search = 50;
  auto reader = std::make_unique<JsonReader>(std::move(text), map);
  JsonReader ahead = *reader;
  std::optional<Row> row = ahead.next();
  const std::optional<Row> first = row;
  while (row && !row->cells && row->number < rows_to_search) row = ahead.next();
  ahead.describe(layout);
  if (first && !(row && row->cells))
    return invalid("No link can be read from this JSON. {}", first->cells.error().message);
  if (!first && !ahead.has_list())
    return invalid("This JSON has no objects with a link's target, such as {{\"long_url\": …}}.");
  recognise_origin("JSON", layout);
  return reader;
}

}  // namespace linnet::transfer
