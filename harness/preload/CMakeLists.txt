# Loaded into other people's programs, so it needs libc alone and is never sanitized.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
set(werror $<$<BOOL:${BUILD_TESTING}>:-Werror>)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(preload MODULE ${sources})
target_include_directories(preload PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_compile_options(preload PRIVATE -Wall -Wextra -Wshadow ${werror} -U_FORTIFY_SOURCE
                                       -fvisibility=hidden -ftls-model=initial-exec
                                       -fno-delete-null-pointer-checks)
target_link_options(preload PRIVATE -s)

add_library(vdso MODULE vdso/vdso.c)
target_include_directories(vdso PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_compile_options(vdso PRIVATE -Wall -Wextra ${werror} -O2 -fno-stack-protector
                                    -fno-semantic-interposition)
target_link_options(vdso PRIVATE -s -nostdlib LINKER:-z,noseparate-code,-z,norelro,-z,defs
                    LINKER:-Bsymbolic,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/vdso/versions)
add_dependencies(preload vdso)
