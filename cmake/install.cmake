add_custom_command(OUTPUT linnet.1 COMMAND linnet __manual > linnet.1 DEPENDS linnet)
add_custom_target(manual ALL DEPENDS linnet.1)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS linnet)
install(FILES ${PROJECT_BINARY_DIR}/countries.mmdb ${PROJECT_BINARY_DIR}/countries.LICENSE
              ${PROJECT_BINARY_DIR}/mail_networks.LICENSE DESTINATION ${data}/linnet)
install(FILES ${PROJECT_BINARY_DIR}/linnet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES deploy/completions/linnet.bash DESTINATION ${data}/bash-completion/completions RENAME linnet)
install(FILES deploy/completions/linnet.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES deploy/completions/linnet.zsh DESTINATION ${data}/zsh/site-functions RENAME _linnet)
install(FILES CHANGELOG.md LICENSE README.md openapi.yaml TYPE DOC)
install(DIRECTORY deploy docs TYPE DOC PATTERN archive EXCLUDE PATTERN completions EXCLUDE PATTERN debian EXCLUDE
        PATTERN .env EXCLUDE)
