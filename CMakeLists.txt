cmake_minimum_required(VERSION 3.25)
project(linnet VERSION 0.1.0 LANGUAGES CXX)

option(LINNET_TESTS "Build the tests" OFF)
option(LINNET_WERROR "Treat compiler warnings as errors" OFF)
set(LINNET_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/npm.cmake)
include(cmake/public_data.cmake)
include(cmake/web_app.cmake)
include(cmake/library.cmake)

foreach(folder base http links resolve clicks listing accounts safety certificates doctor webhooks mail transfer
    telemetry backends/sql
    backends/sqlite backends/postgres backends/shards backends/region backends/redis backends/clickhouse
    backends/kafka backends/google backends/cdn backends/smtp usecases api app cli)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(bench)
include(cmake/install.cmake)

if(LINNET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
