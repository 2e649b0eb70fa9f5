linnet_library(app
  SOURCES data_directory.cpp machine.cpp node.cpp offline_key.cpp setting_sources.cpp setting_table.cpp
          settings.cpp settings_file.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http linnet_links linnet_resolve
  PRIVATE linnet_api linnet_sqlite tomlplusplus::tomlplusplus)
target_compile_definitions(linnet_app PUBLIC LINNET_VERSION="${PROJECT_VERSION}")
