option(FIU_ENABLE "Keep the reference service's named fault points" ON)

find_package(Threads REQUIRED)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(RDKAFKA REQUIRED IMPORTED_TARGET rdkafka)

# Sets RESULT to the C sources for the given files. NAME.sql becomes the string `NAME_sql`.
function(practice_sources result target)
    set(sources)
    foreach(file IN LISTS ARGN)
        if(file MATCHES "([^/]+)\\.sql$")
            set(symbol ${CMAKE_MATCH_1}_sql)
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
            file(READ ${file} hex HEX)
            string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
            set(file ${CMAKE_CURRENT_BINARY_DIR}/sql/${target}/${symbol}.c)
            file(CONFIGURE OUTPUT ${file} CONTENT "const char @symbol@[] = \"@text@\";\n" @ONLY)
        endif()
        list(APPEND sources ${file})
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

file(GLOB files CONFIGURE_DEPENDS */*.c */*.sql)
list(FILTER files EXCLUDE REGEX "/tests/[^/]+$")
practice_sources(sources practice ${files})
add_library(practice_core STATIC ${sources})
target_include_directories(practice_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(practice_core PUBLIC Threads::Threads m PkgConfig::GLIB PkgConfig::JANSSON
    PkgConfig::LIBPQ PkgConfig::HIREDIS PkgConfig::MICROHTTPD PkgConfig::CURL PkgConfig::RDKAFKA
    PkgConfig::RABBITMQ)
if(FIU_ENABLE)
    pkg_check_modules(FIU REQUIRED IMPORTED_TARGET libfiu)
    target_compile_definitions(practice_core PUBLIC FIU_ENABLE)
    target_link_libraries(practice_core PUBLIC PkgConfig::FIU)
endif()

# A lesson links the learner's one file against this. With no SONAME, it is found by its path.
set_target_properties(practice_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(practice_shared SHARED main.c)
target_link_libraries(practice_shared PRIVATE
    -Wl,--whole-archive $<TARGET_FILE:practice_core> -Wl,--no-whole-archive practice_core)
set_target_properties(practice_shared PROPERTIES OUTPUT_NAME practice NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

add_library(practice_main OBJECT main.c)
target_link_libraries(practice_main PUBLIC practice_core)
add_executable(practice)
target_link_libraries(practice PRIVATE practice_main)

# A flaw defines all that its namesake does, so the linker leaves the namesake in the archive.
add_custom_target(flaws)
set(flaws_dir ${PROJECT_SOURCE_DIR}/scenarios/flaws)
set(brokers_dir ${PROJECT_SOURCE_DIR}/scenarios/brokers)
file(GLOB flaw_files CONFIGURE_DEPENDS ${flaws_dir}/*/*.c ${flaws_dir}/*/*.sql ${brokers_dir}/*/*/*.c)
foreach(file IN LISTS flaw_files)
    string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "flaw-\\1" flaw ${file})
    practice_sources(sources ${flaw} ${file})
    add_executable(${flaw} ${sources})
    target_link_libraries(${flaw} PRIVATE practice_main)
    add_dependencies(flaws ${flaw})
endforeach()

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
