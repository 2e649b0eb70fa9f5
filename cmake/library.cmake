# Makes the current folder of src/ the library linnet_<name>.
#
# Its include path holds a link to that folder alone, so a library can include the headers of only
# those libraries that it links to.
function(linnet_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE;EMBED" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(linnet_${name} STATIC ${sources})
  target_link_libraries(linnet_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(linnet_${name} PUBLIC ${root})

  foreach(file IN LISTS arg_EMBED)
    linnet_embed(linnet_${name} ${file})
  endforeach()
endfunction()

# Compiles a text file in: pages/page.html becomes embedded::page_html, in "embedded/page_html.hpp".
function(linnet_embed target file)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace linnet::embedded {
using std::string_view_literals::operator""sv;
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded"sv;
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
