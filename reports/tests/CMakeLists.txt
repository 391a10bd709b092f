file(GLOB sources CONFIGURE_DEPENDS *.c)
add_criterion_test(reports-tests SOURCES ${sources} LIBRARIES reports)
