# Loaded into other people's programs, so it needs libc alone and is never sanitized.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(preload MODULE ${sources})
target_include_directories(preload PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_compile_options(preload PRIVATE -Wall -Wextra -Wshadow -Werror -U_FORTIFY_SOURCE
                                       -fvisibility=hidden -ftls-model=initial-exec
                                       -fno-delete-null-pointer-checks)
target_link_options(preload PRIVATE -s)
