find_package(GTest CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp contract/*.cpp)
add_executable(linnet_tests ${sources})
target_include_directories(linnet_tests PRIVATE .)
target_link_libraries(linnet_tests PRIVATE GTest::gtest_main linnet_api linnet_cli linnet_google linnet_sqlite)
target_compile_definitions(linnet_tests PRIVATE COUNTRY_DATABASE="${PROJECT_BINARY_DIR}/countries.mmdb")
add_test(NAME linnet_tests COMMAND linnet_tests)
