# The data that clicks are explained with, and the brands. The rules are compiled in, and the countries lie beside the binary.

find_file(UAP_CORE_RULES regexes.yaml PATHS /usr/share/uap-core REQUIRED)

set(npm_root ${PROJECT_BINARY_DIR}/npm)
if(NOT LINNET_TESTS)
  set(omit --omit=dev)
endif()
linnet_npm_install(${PROJECT_SOURCE_DIR} ${npm_root} ${omit})

# Runs cmake/`script` with the further arguments, now and whenever it changes.
function(linnet_run_node script)
  set(folder ${PROJECT_SOURCE_DIR}/cmake)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${script} ${folder}/write_if_changed.cjs)
  execute_process(COMMAND ${NODE} ${folder}/${script} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The patterns that tell a bot's user agent from a person's.
set(agent_signs ${PROJECT_SOURCE_DIR}/src/clicks/enrich/agent_signs.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${agent_signs})
set(AGENT_PATTERNS ${PROJECT_BINARY_DIR}/agent_patterns.txt)
linnet_run_node(agent_patterns.cjs ${npm_root}/node_modules ${agent_signs} ${AGENT_PATTERNS})

# The addresses that mail scanners visit from, and the notices of the data that they are taken from.
set(networks ${npm_root}/node_modules/@ip-location-db/asn)
set(MAIL_NETWORKS ${PROJECT_BINARY_DIR}/mail_networks.txt)
linnet_run_node(mail_networks.cjs ${networks} ${MAIL_NETWORKS})
set(notices "Linnet holds the address ranges of five companies, selected and merged from @ip-location-db/asn.")
foreach(name ROUTEVIEWS-LICENSE DBIP-LICENSE NRO_LICENSE MODIFICATIONS)
  file(READ ${networks}/${name} notice)
  string(APPEND notices "\n\n${name}:\n${notice}")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/mail_networks.LICENSE CONTENT "@notices@\n" @ONLY)

set(countries ${npm_root}/node_modules/@ip-location-db/geo-whois-asn-country-mmdb)
configure_file(${countries}/geo-whois-asn-country.mmdb countries.mmdb COPYONLY)
configure_file(${countries}/NRO_LICENSE countries.LICENSE COPYONLY)

# Of the brands' icons, only the names are used.
file(GLOB brands RELATIVE ${npm_root}/node_modules/simple-icons/icons ${npm_root}/node_modules/simple-icons/icons/*.svg)
string(REPLACE ".svg" "" brands "${brands}")
string(REPLACE ";" "\n" brands "${brands}")
set(BRAND_LIST ${PROJECT_BINARY_DIR}/brands.txt)
file(CONFIGURE OUTPUT ${BRAND_LIST} CONTENT "\n${brands}\n")
