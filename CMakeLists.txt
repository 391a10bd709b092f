cmake_minimum_required(VERSION 3.22)
project(crashwindow VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests and benchmarks, and stop at warnings" ON)
option(SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # Assertions stay: a wrong verdict is worse than a crash.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(BUILD_TESTING) # A newer compiler's warnings must not stop an installation.
    add_compile_options(-Werror)
endif()
if(SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(HIREDIS REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(RABBITMQ REQUIRED IMPORTED_TARGET librabbitmq)
if(BUILD_TESTING)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    enable_testing()
endif()

# add_criterion_test(NAME SOURCES file... LIBRARIES target...)
function(add_criterion_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} PkgConfig::CRITERION)
    target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BIN_DIR="${CMAKE_BINARY_DIR}/bin")
    # With more jobs, one test's time-out can cancel another's; CTest keeps the time instead.
    add_test(NAME ${name} COMMAND ${name} --jobs 1)
    # Criterion lets leaks and undefined behaviour pass unless the sanitizers abort.
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
        "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1")
endfunction()

add_subdirectory(harness)
add_subdirectory(src)
add_subdirectory(packaging)
