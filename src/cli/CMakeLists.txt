linnet_library(cli
  PUBLIC linnet_app linnet_base linnet_clicks linnet_http linnet_links
  PRIVATE CLI11::CLI11
  EMBED manual.roff)

add_executable(linnet main.cpp)
target_link_libraries(linnet PRIVATE linnet_cli)
