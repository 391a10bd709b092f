file(GLOB sources CONFIGURE_DEPENDS *.c)
add_criterion_test(reports-tests SOURCES ${sources} LIBRARIES reports)

file(GLOB page_parts CONFIGURE_DEPENDS ../html/*.css ../html/*.js)
set_source_files_properties(../html.c TARGET_DIRECTORY reports PROPERTIES
    COMPILE_DEFINITIONS HTML_FOLDER="${PROJECT_SOURCE_DIR}/reports/html" OBJECT_DEPENDS "${page_parts}")
