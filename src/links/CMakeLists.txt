linnet_library(links
  PUBLIC absl::flat_hash_map linnet_base
  PRIVATE ICU::uc
  EMBED codes/reserved_words.txt)
