linnet_library(transfer
  SOURCES click_history.cpp columns.cpp csv_record.cpp dates.cpp encoding.cpp export_format.cpp import_job.cpp
          imports.cpp json_reader.cpp row_meaning.cpp spool.cpp sql_dump.cpp table_reader.cpp values.cpp
          yourls_dump.cpp
  PUBLIC linnet_base linnet_clicks linnet_links
  PRIVATE ICU::uc PkgConfig::re2)
