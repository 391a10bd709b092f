cmake_minimum_required(VERSION 4.4)
project(crashwindow VERSION 0.1.0 LANGUAGES C)

set(oldest_GNU 16)
set(oldest_Clang 19) # The newest that a bare Debian 12 can install.
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
    message(FATAL_ERROR "crashwindow needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, and "
        "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}. Set CC, and build in a new folder.")
endif()

option(BUILD_TESTING "Build the tests and benchmarks, and stop at warnings" ON)
option(SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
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
    # GLib's way is to call a typed destructor as a GDestroyNotify.
    add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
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
    set(VENV ${PROJECT_SOURCE_DIR}/build/venv CACHE PATH "The tests' Python, with their libraries")
    include(cmake/tests.cmake)
endif()

add_subdirectory(harness)
add_subdirectory(src)
add_subdirectory(packaging)
