# The data that clicks are explained with, and the brands. The rules are compiled in, and the countries lie beside the binary.

find_file(UAP_CORE_RULES regexes.yaml PATHS /usr/share/uap-core REQUIRED)

# npm checks what it fetches against the lock file, and runs again when that changes.
set(npm_root ${PROJECT_BINARY_DIR}/npm)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package-lock.json)
file(SHA256 ${PROJECT_SOURCE_DIR}/package-lock.json lock_hash)
if(NOT EXISTS ${npm_root}/node_modules/.${lock_hash})
  find_program(NPM npm REQUIRED)
  file(MAKE_DIRECTORY ${npm_root})
  foreach(file package.json package-lock.json)
    file(COPY_FILE ${PROJECT_SOURCE_DIR}/${file} ${npm_root}/${file})
  endforeach()
  if(NOT LINNET_TESTS)
    set(omit --omit=dev)
  endif()
  execute_process(COMMAND ${NPM} ci ${omit} --ignore-scripts --no-audit --no-fund --prefer-offline
                  WORKING_DIRECTORY ${npm_root} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${npm_root}/node_modules/.${lock_hash})
endif()

set(CRAWLER_LIST ${npm_root}/node_modules/crawler-user-agents/crawler-user-agents.json)

set(countries ${npm_root}/node_modules/@ip-location-db/geo-whois-asn-country-mmdb)
configure_file(${countries}/geo-whois-asn-country.mmdb countries.mmdb COPYONLY)
configure_file(${countries}/NRO_LICENSE countries.LICENSE COPYONLY)

# Of the brands' icons, only the names are used.
file(GLOB brands RELATIVE ${npm_root}/node_modules/simple-icons/icons ${npm_root}/node_modules/simple-icons/icons/*.svg)
string(REPLACE ".svg" "" brands "${brands}")
string(REPLACE ";" "\n" brands "${brands}")
set(BRAND_LIST ${PROJECT_BINARY_DIR}/brands.txt)
file(CONFIGURE OUTPUT ${BRAND_LIST} CONTENT "\n${brands}\n")
