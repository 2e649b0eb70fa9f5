# Builds the web app, and makes it the library linnet_web_app.

set(web ${PROJECT_SOURCE_DIR}/web)
set(web_build ${PROJECT_BINARY_DIR}/web)
linnet_npm_install(${web} ${web_build} --omit=dev)

file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/* ${web}/build/*)
add_custom_command(
  OUTPUT ${web_build}/bundle.cpp
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${web_build}/node_modules ${NODE} ${web}/build.cjs ${web_build}/files
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/cmake/embed_files.cjs ${web_build}/files ${web_build}/bundle.cpp
  DEPENDS ${web_sources} ${web}/build.cjs ${web}/package-lock.json openapi.yaml cmake/embed_files.cjs
  COMMENT "Building the web app"
  VERBATIM)

add_library(linnet_web_app STATIC ${web_build}/bundle.cpp)
target_include_directories(linnet_web_app PRIVATE src)
target_compile_options(linnet_web_app PRIVATE -Wno-overlength-strings)
set_target_properties(linnet_web_app PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
