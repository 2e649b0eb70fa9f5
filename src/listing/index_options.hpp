#pragma once

#include <cstddef>
#include <string>

namespace linnet::listing {

struct IndexOptions {
  /// Each workspace's index is a folder in this one.
  std::string folder;
  /// A question that has read so many of a workspace's links from the store, and has no answer yet, turns to
  /// an index.
  std::size_t most_walked = 2000;
  /// How many links go into one file, and how many changed ones wait in memory before they do.
  std::size_t links_in_chunk = 32'768;
  std::size_t links_in_tail = 1024;
};

}  // namespace linnet::listing
