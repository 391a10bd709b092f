/* Env files as people write them. */
#include "folder.h"

FOLDER_SUITE(env_files);

Test(env_files, every_usual_form_is_read)
{
    write_file(".env", "\xef\xbb\xbf# it's a comment\r\n"
                       "\r\n"
                       "  export A = one two  # why\r\n"
                       "B=a#b=c\n"
                       "C=\"x\\n\\\"y\\\" \\d # z\" # why\n"
                       "D='first\r\n\\n$A'\n"
                       "E=\n"
                       "F= # nothing\n"
                       "export=`it's \"so\"`\n"
                       "exported=é");
    const char *expected[][2] = {
        {"A", "one two"}, {"B", "a#b=c"}, {"C", "x\n\"y\" \\d # z"}, {"D", "first\n\\n$A"},
        {"E", ""},        {"F", ""},      {"export", "it's \"so\""}, {"exported", "é"},
    };
    const GPtrArray *variables = load(API "env_file: .env")->file_env;
    cr_expect_eq(variables->len, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        expect_pair(variables, i, expected[i][0], expected[i][1]);
}

Test(env_files, a_service_keeps_its_own_in_the_order_listed)
{
    write_file("a", "X=1");
    write_file("b", "X=2");
    const struct scenario *scenario = load("services: {s: {run: ./s, env_file: [b, a]}}");
    expect_pair(scenario_service(scenario, "s")->file_env, 0, "X", "2");
    expect_pair(scenario_service(scenario, "s")->file_env, 1, "X", "1");
    cr_expect_eq(scenario->file_env->len, 0);
}

Test(env_files, a_mistake_has_its_line)
{
    const char *mistakes[][2] = {
        {"A='1\n2'\n\nB", ".env:4: expected NAME=value"},
        {"=1", ".env:1: expected NAME=value"},
        {"\nA=\"1\nB=2\\", ".env:2: A: the \" is never closed"},
        {"A='it's'", ".env:1: A: text follows the closing '"},
        {"A=1\nB=\xe9", ".env:2: this is not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        write_file(".env", mistakes[i][0]);
        expect_refusal(API "env_file: .env", mistakes[i][1]);
    }
    expect_refusal(API "env_file: absent", "s.yaml:2: env_file: \"absent\" does not exist");
    expect_refusal(API "env_file: .", "not a regular file");
}
