/* What is hidden, and what must stay readable. */
#include "model/secrets.h"

#include <criterion/criterion.h>

#define H SECRET_MASK

static void expect_shown(const char *text, const char *expected)
{
    g_autofree char *shown = secrets_hide(text);
    cr_expect_str_eq(shown, expected ? expected : text, "%s\nbecame\n%s", text, shown);
}

Test(secrets, one_that_nobody_noted_is_known_by_how_it_is_written)
{
    static const char *const cases[][2] = {
        {"Authorization: Digest a=b, c=d\nHost: x", "Authorization: " H "\nHost: x"},
        {"set-cookie: sid=abc; Path=/", "set-cookie: " H},
        {"{\"Cookie\": \"a=b; c=d\", \"n\": 1}", "{\"Cookie\": \"" H "\", \"n\": 1}"},
        {"{ cookie: 'a=b', n: 1 }", "{ cookie: '" H "', n: 1 }"},
        {"[('Authorization', 'xyz'), ('n', '1')]", "[('Authorization', '" H "'), ('n', '1')]"},
        {"X-Auth: abc", "X-Auth: " H},
        {"sent bearer abc.def", "sent bearer " H},
        {"sent Basic YWRhOnB3ZA==", "sent Basic " H},
        {"postgres://app:p@ss@db:5432/shop", "postgres://app:" H "@db:5432/shop"},
        {"redis://:a/b@cache", "redis://:" H "@cache"},
        {"amqp://app:hunt…", "amqp://app:" H "…"},
        {"/x?api_key=abc&id=o1", "/x?api_key=" H "&id=o1"},
        {"host=db password=a,b user=app", "host=db password=" H " user=app"},
        {"\033[36mpassword\033[0m=\033[1mabc\033[0m", "password=" H},
        {"{\"newPassword\":\"a \\\"b\",\"n\":1}", "{\"newPassword\":\"" H "\",\"n\":1}"},
        {"{\"p\":\"{\\\"token\\\":\\\"abc\\\"}\"}", "{\"p\":\"{\\\"token\\\":\\\"" H "\\\"}\"}"},
        {"(\"{\"\"secret\"\": \"\"abc\"\"}\")", "(\"{\"\"secret\"\": \"\"" H "\"\"}\")"},
        {"{\"password\":\"cut sh…", "{\"password\":\"" H},
        {"{\"passcode\":1234}", "{\"passcode\":" H "}"},
        {"ALTER ROLE a PASSWORD 'it''s' LOGIN", "ALTER ROLE a PASSWORD '" H "' LOGIN"},
        {"UPDATE u SET password = 'a b' WHERE", "UPDATE u SET password = '" H "' WHERE"},
        {"INSERT INTO u (name, \"password\") VALUES ('a,(', 'x'), (f(1, 2), 'y') RETURNING 'z'",
         "INSERT INTO u (name, \"password\") VALUES ('a,(', '" H "'), (f(1, 2), '" H
         "') RETURNING 'z'"},
        {"tool --db-password abc -u ada:xyz go", "tool --db-password " H " -u ada:" H " go"},
        {"-----BEGIN PRIVATE KEY-----\nAA\nBB\n-----END",
         "-----BEGIN PRIVATE KEY-----" H "-----END"},
        {"got whsec_abcdef12, eyJhbGciOiJI.e30.x-y", "got " H ", " H},
        {"\xff token=\xfe\xfd", "\xff token=" H},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_shown(cases[i][0], cases[i][1]);
}

Test(secrets, ordinary_text_stays)
{
    static const char *const texts[] = {
        "Idempotency-Key: k1",
        "{\"key\":\"k1\",\"password\":\"\",\"tokens_used\":31}",
        "password authentication failed for user \"app\"",
        "Basic authentication needs a bearer token",
        "http://127.0.0.1:8080/users/ada@example.com and http://127.0.0.1:80…",
        "INSERT INTO keys (id, key) VALUES ('o1', 'k1')",
        "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        expect_shown(texts[i], NULL);
}

Test(secrets, a_noted_one_is_hidden_in_each_spelling_and_when_cut_short)
{
    secrets_note_variable("STRIPE_KEY", "it's \"é\"/9");
    expect_shown("xit's \"é\"/9x", "x" H "x");
    expect_shown("it''s \"é\"/9 it's \\\"\\u00E9\\\"/9 it%27s%20%22%C3%A9%22%2F9", H " " H " " H);
    expect_shown("aXQncyAiw6kiLzk= \\x697427732022c3a9222f39", H " \\x" H);
    expect_shown("(ada, it's …)", "(ada, " H "…)");
}

Test(secrets, the_parts_of_one_are_hidden_too)
{
    secrets_note(SECRET_OF_TRIAL, "Authorization", "Bearer ada-1");
    secrets_note(SECRET_OF_TRIAL, "Authorization", "Basic YWRhOmh1bnRlcjI=");
    secrets_note(SECRET_OF_TRIAL, "Set-Cookie", "sid=s-77; Path=/orders/all; SameSite=Strict");
    secrets_note(SECRET_OF_TRIAL, "body", "{\"access_token\":\"a\\/b-c\"}");
    secrets_note_variable("UPSTREAM", "https://app:p%40ss-1@pay.invalid/");
    secrets_note_variable("TLS_KEY", "first-line\nsecond-line");
    expect_shown("ada-1 hunter2 s-77 a/b-c p@ss-1 second-line", H " " H " " H " " H " " H " " H);
    expect_shown("/orders/all Strict", NULL);
    secrets_forget(SECRET_OF_TRIAL);
    expect_shown("ada-1 p@ss-1", "ada-1 " H);
}

Test(secrets, settings_and_public_names_are_not_taken_for_secrets)
{
    secrets_exempt("postgres");
    static const char *const variables[][2] = {
        {"PGPASSWORD", "postgres"},    {"PWD", "/srv/shop"},     {"TOKEN_TTL", "3600"},
        {"SECRET_FILE", "/run/a"},     {"USE_AUTH", "true"},     {"ROUTING_KEY", "orders"},
        {"MONKEY", "george"},          {"API_TOKEN", "${REAL}"}, {"PIN_PASSWORD", "1"},
        {"SSH_AUTH_SOCK", "/run/ssh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        secrets_note_variable(variables[i][0], variables[i][1]);
        expect_shown(variables[i][1], NULL);
    }
    secrets_note_variable("DB_PASS", "test");
    expect_shown("the latest test_run: test", "the latest test_run: " H);
}

Test(secrets, a_label_loses_only_what_every_trial_knows_and_only_in_a_path)
{
    secrets_note_variable("HOOK_SECRET", "orders");
    secrets_note(SECRET_OF_TRIAL, "token", "hook");
    g_autofree char *path = secrets_hide_in_label("POST /hook/orders");
    g_autofree char *tables = secrets_hide_in_label("orders+outbox");
    cr_expect_str_eq(path, "POST /hook/_");
    cr_expect_str_eq(tables, "orders+outbox");
}
