# Each folder here tests the library of its name.
foreach(layer model scenario explore check wire)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
    if(sources)
        add_criterion_test(${layer}-tests SOURCES ${sources} LIBRARIES ${layer})
    endif()
endforeach()
add_subdirectory(fuzz)
target_link_libraries(wire-tests PRIVATE fuzzing)
target_link_libraries(scenario-tests PRIVATE fuzzing)
add_criterion_test(runner-tests SOURCES runner/memory_test.c LIBRARIES runner reports)

# These run the built program on real servers.
add_subdirectory(system/fixtures)
function(add_system_test name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
    add_criterion_test(${name} SOURCES ${sources} system/sandbox.c system/flaws.c system/desk.c
                       LIBRARIES wire)
    target_compile_definitions(${name} PRIVATE FIXTURE_BIN_DIR="$<TARGET_FILE_DIR:puppet>")
    add_dependencies(${name} puppet sleeper static-sleeper)
endfunction()

add_system_test(system-tests system)
add_system_test(slow-system-tests system/slow)
set_tests_properties(slow-system-tests PROPERTIES LABELS slow TIMEOUT 14400)

# These fetch each example's libraries, and need Node, Go and Java.
add_system_test(example-tests examples)
set_tests_properties(example-tests PROPERTIES LABELS slow TIMEOUT 3600)

# These need KAFKA_HOME, Java, Go and kcat.
add_system_test(kafka-tests kafka)
set_tests_properties(kafka-tests PROPERTIES LABELS slow TIMEOUT 3600)

# These need RabbitMQ, pika and Node.
add_system_test(rabbitmq-tests rabbitmq)
set_tests_properties(rabbitmq-tests PROPERTIES LABELS slow TIMEOUT 3600)

# These type what the README and docs/ show. They need Go and both brokers.
add_test(NAME manual-tests COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                   ${CMAKE_CURRENT_SOURCE_DIR}/manual)
set_tests_properties(manual-tests PROPERTIES
    LABELS slow TIMEOUT 900 ENVIRONMENT BIN_DIR=${CMAKE_BINARY_DIR}/bin)
