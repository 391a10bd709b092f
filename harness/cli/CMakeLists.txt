file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(crashwindow ${sources})
target_link_libraries(crashwindow PRIVATE runner reports)
target_compile_definitions(crashwindow PRIVATE VERSION="${PROJECT_VERSION}")
set(schema ${PROJECT_SOURCE_DIR}/docs/scenario.schema.json)
set_source_files_properties(schema.c PROPERTIES
    COMPILE_DEFINITIONS SCHEMA_FILE="${schema}")

# What a learner's file is built with: the libraries that the reference's headers speak of.
pkg_check_modules(LESSON REQUIRED glib-2.0 jansson libpq hiredis)
if(SANITIZE)
    list(APPEND LESSON_LDFLAGS -fsanitize=address,undefined)
endif()
list(JOIN LESSON_CFLAGS " " compile_flags)
list(JOIN LESSON_LDFLAGS " " link_flags)
set_source_files_properties(learn/desk.c PROPERTIES COMPILE_DEFINITIONS
    "LESSON_COMPILE_FLAGS=\"${compile_flags}\";LESSON_LINK_FLAGS=\"${link_flags}\"")
