add_library(fuzzing STATIC shake.c conversation.c texts.c)
target_link_libraries(fuzzing PUBLIC wire scenario)

add_criterion_test(fuzz-tests SOURCES texts_test.c LIBRARIES fuzzing)

# Only clang can link it; see `./dev fuzz`.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzzing)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

foreach(program fuzz-tests fuzzer)
    target_link_options(${program} PRIVATE LINKER:--wrap=g_canonicalize_filename)
endforeach()
