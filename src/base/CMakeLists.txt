linnet_library(base
  SOURCES bugs.cpp clock.cpp compression.cpp crypto.cpp executor.cpp file.cpp ip_address.cpp json.cpp json_fields.cpp
          json_parser.cpp json_writer.cpp log.cpp memory.cpp metrics.cpp passwords.cpp shared_library.cpp text.cpp
          thread_pool.cpp time_text.cpp trace.cpp unicode.cpp
  PUBLIC absl::any_invocable fmt::fmt tl::expected Threads::Threads
  PRIVATE Boost::json ICU::uc PkgConfig::sodium PkgConfig::xxhash PkgConfig::zstd spdlog::spdlog
          ${CMAKE_DL_LIBS})
