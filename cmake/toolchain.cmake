set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

# Most of a file's compile time goes into headers, so a library's files are compiled in batches. The names that
# they keep to themselves must differ.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several files at a time")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)

# Line tables are enough for stack traces and profiles, and far quicker to build than full debug data.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG -D_FORTIFY_SOURCE=2")
set(CMAKE_CXX_FLAGS_DEBUG "-g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_FUZZ ${CMAKE_CXX_FLAGS_DEBUG})

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -fstack-protector-strong)
# In a batch, g++ takes each file for a header, and one file's locals for shadows of another's names.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wshadow=local>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It guesses from a function's signature alone, and so blames a view that was taken from a temporary view.
  add_compile_options(-Wno-dangling-reference)
endif()
# g++ 12's own stable_sort uses what it has deprecated.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>")
# This also leaves out the libraries that are loaded on demand, whose targets give only their headers.
add_link_options(LINKER:--as-needed)
if(LINNET_WERROR)
  add_compile_options(-Werror)
endif()

if(LINNET_SANITIZE)
  # The vptr check opens a pipe, so it reports falsely in a process that has run out of descriptors.
  add_compile_options(-fsanitize=${LINNET_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LINNET_SANITIZE})
  if(LINNET_SANITIZE MATCHES address)
    # All tests run on this build, and gain more time than the optimiser takes.
    add_compile_options(-O1)
  endif()
  if(LINNET_SANITIZE MATCHES fuzzer AND CMAKE_BUILD_TYPE STREQUAL Debug)
    # The tests run this code too, and would pay for what only a long search gains from.
    add_compile_options(-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
