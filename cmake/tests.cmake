# add_criterion_test(NAME [APART] [SLOW] [ALONE regex] SOURCES file... LIBRARIES target...)
#
# APART gives CTest each test on its own, so that they run side by side, except those matching ALONE.
# SLOW leaves them to `./dev test --all`.
function(add_criterion_test name)
    cmake_parse_arguments(ARG "APART;SLOW" "ALONE" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} PkgConfig::CRITERION)
    target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BIN_DIR="${CMAKE_BINARY_DIR}/bin")
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.cmake)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/criterion_tests.cmake.in ${script} @ONLY)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# add_pytest(NAME FOLDER), for `./dev test --all`.
function(add_pytest name folder)
    add_test(NAME ${name} COMMAND ${VENV}/bin/python3 -B -m pytest -q -p no:cacheprovider
                                  ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${name} PROPERTIES LABELS slow COST 2000 TIMEOUT 3600
        ENVIRONMENT BIN_DIR=${CMAKE_BINARY_DIR}/bin
        ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${VENV}/bin)
endfunction()
