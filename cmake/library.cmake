# Makes the current folder of src/ the library linnet_<name>.
#
# Its include path holds links to that folder's contents alone, so a library can include the headers of only
# those libraries that it links to. A sub-folder named `store` has the interfaces of a feature's stores. A library
# that is marked WITHOUT_STORES cannot include any of those, not even through another header.
function(linnet_library name)
  cmake_parse_arguments(arg "WITHOUT_STORES" "" "PUBLIC;PRIVATE;EMBED" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(linnet_${name} STATIC ${sources})
  target_link_libraries(linnet_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(linnet_${name} PROPERTIES LINNET_WITHOUT_STORES ${arg_WITHOUT_STORES})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  set(open ${PROJECT_BINARY_DIR}/include/open/${name})
  set(stores ${PROJECT_BINARY_DIR}/include/stores/${name})
  file(REMOVE_RECURSE ${open} ${stores})
  file(MAKE_DIRECTORY ${open}/${folder})
  target_include_directories(linnet_${name} PUBLIC ${open})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
  foreach(entry IN LISTS entries)
    set(root ${open})
    if(entry STREQUAL store)
      set(root ${stores})
      file(MAKE_DIRECTORY ${root}/${folder})
      # The property is that of whichever target is being compiled.
      target_include_directories(linnet_${name} PUBLIC
                                 $<$<NOT:$<BOOL:$<TARGET_PROPERTY:LINNET_WITHOUT_STORES>>>:${root}>)
    endif()
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${root}/${folder}/${entry} SYMBOLIC)
  endforeach()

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
