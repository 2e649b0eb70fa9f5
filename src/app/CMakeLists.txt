linnet_library(app
  PUBLIC linnet_api linnet_clickhouse linnet_kafka linnet_mail linnet_redis linnet_region linnet_resolve
         linnet_shards linnet_telemetry
  PRIVATE absl::time linnet_cdn linnet_google linnet_smtp linnet_sqlite tomlplusplus::tomlplusplus)
target_compile_definitions(linnet_app PUBLIC LINNET_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/linnet)
set_source_files_properties(machine.cpp PROPERTIES COMPILE_DEFINITIONS LINNET_DATA_FROM_BIN="${data_from_bin}")
