foreach(tool click_history sqlite_baseline)
  add_executable(${tool} EXCLUDE_FROM_ALL ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE linnet_sqlite)
endforeach()
