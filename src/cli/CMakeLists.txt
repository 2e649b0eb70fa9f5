linnet_library(cli
  SOURCES account_commands.cpp account_table.cpp api_client.cpp backup_commands.cpp chart.cpp command_line.cpp
          command_tree.cpp json_tables.cpp link_commands.cpp move_command.cpp peer_links.cpp progress.cpp serve_command.cpp
          stats_command.cpp terminal.cpp transfer_commands.cpp when.cpp
  PUBLIC linnet_app linnet_base linnet_clicks linnet_http linnet_links
  PRIVATE CLI11::CLI11
  EMBED manual.roff)

add_executable(linnet main.cpp)
target_link_libraries(linnet PRIVATE linnet_cli)
