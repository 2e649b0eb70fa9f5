# The data that clicks are explained with, and the brands. The rules are compiled in, and the countries lie beside the binary.

find_file(UAP_CORE_RULES regexes.yaml PATHS /usr/share/uap-core REQUIRED)

set(npm_root ${PROJECT_BINARY_DIR}/npm)
if(NOT LINNET_TESTS)
  set(omit --omit=dev)
endif()
linnet_npm_install(${PROJECT_SOURCE_DIR} ${npm_root} ${omit})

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
