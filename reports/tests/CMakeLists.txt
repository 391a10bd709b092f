file(GLOB sources CONFIGURE_DEPENDS *.c)
add_criterion_test(reports-tests SOURCES ${sources} LIBRARIES reports)

# These need Chromium, and fetch Mermaid.
add_pytest(browser-tests browser)
set_tests_properties(browser-tests PROPERTIES RUN_SERIAL ON) # One of them times the page.
