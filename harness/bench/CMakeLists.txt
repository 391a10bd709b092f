set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)

add_executable(receiver receiver.c)
target_link_libraries(receiver PRIVATE PkgConfig::GLIB PkgConfig::LIBEVENT)

pkg_check_modules(FIU IMPORTED_TARGET libfiu)
if(FIU_FOUND)
    add_library(kill_at MODULE baseline/kill_at.c)
    target_link_libraries(kill_at PRIVATE PkgConfig::FIU)
endif()
