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
    add_criterion_test(${name} APART ${ARGN} LIBRARIES wire
                       SOURCES ${sources} system/sandbox.c system/flaws.c system/desk.c)
    target_compile_definitions(${name} PRIVATE FIXTURE_BIN_DIR="$<TARGET_FILE_DIR:puppet>")
    add_dependencies(${name} puppet sleeper static-sleeper)
endfunction()

add_system_test(system-tests system)
add_system_test(slow-system-tests system/slow SLOW ALONE .*idle_or_busy)

# These fetch each example's libraries, and need Node, Go and Java.
add_system_test(example-tests examples SLOW)

# These need KAFKA_HOME, Java, Go and kcat.
add_system_test(kafka-tests kafka SLOW)

# These need RabbitMQ, pika and Node.
add_system_test(rabbitmq-tests rabbitmq SLOW)

# These type what the README and docs/ show. They need Go and both brokers.
add_pytest(manual-tests manual)
