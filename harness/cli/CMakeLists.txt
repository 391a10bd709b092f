file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(crashwindow ${sources})
target_link_libraries(crashwindow PRIVATE runner reports)
target_compile_definitions(crashwindow PRIVATE VERSION="${PROJECT_VERSION}")
