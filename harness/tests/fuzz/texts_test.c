/* The decoders' targets also run on the conversations of their own tests; see wire/talk.c. */
#include "fuzz.h"

#include <criterion/criterion.h>
#include <glob.h>

Test(fuzz, a_damaged_schedule_is_refused_or_prints_as_itself)
{
    static const char *const seeds[] = {
        "kill.dead@my-relay.2:after-publish:a%2Cb/c:3,cut.away@api:before-reply::1",
        "duplicate.twin@a:before-deliver:x+y:4294967295",
        "kill,cut, outage",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        fuzz_shake((struct fuzz_target){"schedule", fuzz_schedule},
                   (struct cursor){seeds[i], strlen(seeds[i])}, 2000);
}

Test(fuzz, a_damaged_scenario_loads_or_is_refused_with_its_place)
{
    static const char files[] = "\0{\"id\": 1, \"type\": \"a\", \"data\": {\"n\": [1.50]}}\n"
                                "{\"id\": 2, \"type\": \"b\"}\n"
                                "\0export A='b c' # d\nE=\"f\\n${A}\"\n";
    glob_t found;
    cr_assert_eq(
        glob(SOURCE_DIR "/{scenarios,examples}/{,*/,*/*/}*.yaml", GLOB_BRACE, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        g_autofree char *yaml = NULL;
        cr_assert(g_file_get_contents(*path, &yaml, NULL, NULL));
        g_autoptr(GString) seed = g_string_append_len(g_string_new(yaml), files, sizeof files - 1);
        fuzz_shake((struct fuzz_target){"scenario", fuzz_scenario},
                   (struct cursor){seed->str, seed->len}, 12);
    }
    globfree(&found);
}

Test(fuzz, a_replication_stream_that_starts_within_a_commit_opens_no_second_step)
{
    static const char turns[] = "\n=>PZ\0\0\0\5I\n=>SE\0\0\0\0\n=>SS\0\0\0\4\n=>PC\0\0\0\4"
                                "\n=>PD\0\0\0\13\0\1\0\0\0\1E\n=>P3\0\0\0\4\n=>P3\0\0\0\4"
                                "\n=>P3\0\0\0\4\n=>PZ\0\0\0\0\n=>PW\0\0\0\0"
                                "\n=>Pd\0\0\0\0w012345678901234567890123change";
    fuzz_postgres((struct cursor){turns, sizeof turns - 1}); /* It asserts that edges alternate. */
}
