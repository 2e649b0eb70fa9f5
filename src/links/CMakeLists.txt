linnet_library(links
  SOURCES alias.cpp audit.cpp code.cpp code_format.cpp code_generator.cpp counter_codes.cpp feed_position.cpp
          host.cpp host_lists.cpp link.cpp link_adoption.cpp link_bytes.cpp link_creation.cpp link_cycles.cpp
          link_details.cpp link_options.cpp link_record.cpp link_service.cpp permutation.cpp reserved_codes.cpp
          rules.cpp stems.cpp target_url.cpp web_url.cpp
  PUBLIC absl::flat_hash_map linnet_base
  PRIVATE ICU::uc
  EMBED reserved_words.txt)
