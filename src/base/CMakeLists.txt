linnet_library(base
  PUBLIC absl::any_invocable fmt::fmt protozero tl::expected Threads::Threads
  PRIVATE absl::time Boost::json ICU::uc PkgConfig::sodium PkgConfig::xxhash PkgConfig::zstd spdlog::spdlog
          ${CMAKE_DL_LIBS})
