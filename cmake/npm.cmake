find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)

# Installs the packages of `source`/package.json under `destination`. Further arguments go to npm, which checks
# what it fetches against the lock file, and runs again when that changes.
function(linnet_npm_install source destination)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source}/package-lock.json)
  file(SHA256 ${source}/package-lock.json lock_hash)
  if(EXISTS ${destination}/node_modules/.${lock_hash})
    return()
  endif()
  file(MAKE_DIRECTORY ${destination})
  foreach(file package.json package-lock.json)
    file(COPY_FILE ${source}/${file} ${destination}/${file})
  endforeach()
  execute_process(COMMAND ${NPM} ci ${ARGN} --ignore-scripts --no-audit --no-fund --prefer-offline
                  WORKING_DIRECTORY ${destination} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${destination}/node_modules/.${lock_hash})
endfunction()
