file(GLOB debian_postgres_dirs /usr/lib/postgresql/*/bin)
list(SORT debian_postgres_dirs COMPARE NATURAL ORDER DESCENDING)
find_path(POSTGRES_BIN_DIR initdb HINTS ${debian_postgres_dirs} ENV PATH)

add_library(practice_rig OBJECT client.c process.c receiver.c rig.c)
target_link_libraries(practice_rig PUBLIC practice_core PkgConfig::CRITERION)
target_compile_definitions(practice_rig PRIVATE POSTGRES_BIN_DIR="${POSTGRES_BIN_DIR}"
                                                PRACTICE="$<TARGET_FILE:practice>")
add_dependencies(practice_rig practice)

add_criterion_test(practice_formats SOURCES canonical_test.c key_test.c pgoutput_test.c
                   LIBRARIES practice_core)
foreach(part api relay consumer admin)
    add_criterion_test(practice_${part} APART SOURCES ${part}_test.c LIBRARIES practice_rig)
endforeach()
add_criterion_test(practice_soak APART SLOW SOURCES soak_test.c LIBRARIES practice_rig)
