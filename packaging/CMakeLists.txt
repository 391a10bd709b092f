# The installed layout, and the Debian package. harness/cli/home.h says what the program expects.

# In a build, share/ points into the checkout.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share)
foreach(folder scenarios src)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${CMAKE_BINARY_DIR}/share/${folder} SYMBOLIC)
endforeach()

add_custom_command(OUTPUT crashwindow.1.gz DEPENDS crashwindow
    COMMAND crashwindow manual >crashwindow.1
    COMMAND gzip -9nf crashwindow.1)
add_custom_target(manual ALL DEPENDS crashwindow.1.gz)

# Links are relative, so that the tree works under any --prefix or DESTDIR, and can be moved.
function(install_link name folder target)
    file(RELATIVE_PATH relative /${folder} /${target})
    file(CREATE_LINK ${relative} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# The reference and its flaws stay off the PATH. Services find them beside the real program.
set(home lib/crashwindow)
get_target_property(flaws flaws MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS crashwindow practice ${flaws} DESTINATION ${home}/bin)
install(TARGETS practice_shared DESTINATION ${home}/lib)
install_link(crashwindow bin ${home}/bin/crashwindow)
install_link(share ${home} share/crashwindow)

# Not the examples: their builds write into their own folders.
set(runnable OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios DESTINATION share/crashwindow
    PATTERN *.sh PERMISSIONS ${runnable} PATTERN crashwindow-out EXCLUDE PATTERN examples EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src DESTINATION share/crashwindow
    PATTERN tests EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/crashwindow)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/crashwindow)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/crashwindow.1.gz DESTINATION share/man/man1)

install(FILES completion/crashwindow.bash RENAME crashwindow
    DESTINATION share/bash-completion/completions)
install(FILES completion/crashwindow.fish DESTINATION share/fish/vendor_completions.d)
# Debian's zsh looks in the first below /usr, and in the second below /usr/local.
foreach(folder vendor-completions site-functions)
    install(FILES completion/crashwindow.zsh RENAME _crashwindow DESTINATION share/zsh/${folder})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The crashwindow project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "crash-fault tester for outboxes and idempotency")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs unmodified programs on private servers, injects a real fault at each commit,
publish and acknowledgement, and checks that nothing is lost or done twice.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The servers, and then what the lessons compile with.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "postgresql (>= 15), redis-server (>= 5:7), \
gcc, libc6-dev, libglib2.0-dev, libhiredis-dev, libjansson-dev, libpq-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "rabbitmq-server, default-jre-headless")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${runnable})
include(CPack)
