file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(crashwindow ${sources})
target_link_libraries(crashwindow PRIVATE runner reports)
target_compile_definitions(crashwindow PRIVATE VERSION="${PROJECT_VERSION}")
set(schema ${PROJECT_SOURCE_DIR}/docs/scenario.schema.json)
set_source_files_properties(schema.c PROPERTIES
    COMPILE_DEFINITIONS SCHEMA_FILE="${schema}" OBJECT_DEPENDS ${schema})
