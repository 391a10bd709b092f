file(GLOB sources CONFIGURE_DEPENDS *.c)
add_criterion_test(reports-tests SOURCES ${sources} LIBRARIES reports)

# These need Chromium, and fetch Mermaid.
add_test(NAME browser-tests COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                    ${CMAKE_CURRENT_SOURCE_DIR}/browser)
set_tests_properties(browser-tests PROPERTIES
    LABELS slow TIMEOUT 900 ENVIRONMENT BIN_DIR=${CMAKE_BINARY_DIR}/bin)
