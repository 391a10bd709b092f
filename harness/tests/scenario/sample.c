#include "folder.h"

FOLDER_SUITE(sample);

/* 1,000 charges, in which line 700 refunds that of line 321 and line 900, by the user of line 20,
 * is in euros. */
static void expect_sampled(const char *keys, const char *lines)
{
    g_autoptr(GString) file = g_string_new("");
    for (int i = 1; i <= 1000; i++)
        g_string_append_printf(file,
                               "{\"id\": \"e%d\", \"type\": \"%s\", \"data\": {\"charge\": "
                               "\"ch_%d\", \"user\": \"u%d\", \"currency\": \"%s\"}}\n",
                               i, i == 700 ? "refund" : "charge", i == 700 ? 321 : i,
                               i == 321 || i == 700 ? 321 : i % 40, i == 900 ? "eur" : "usd");
    write_file("m.jsonl", file->str);
    g_autofree char *yaml =
        g_strdup_printf(API "workload: [messages: {file: m.jsonl, to: api, path: /%s}]", keys);
    g_autoptr(GString) sampled = g_string_new("");
    const struct scenario *scenario = load(yaml);
    EACH (const struct entry, entry, scenario->workload)
        if (scenario->sampled && entry->message->sampled)
            g_string_append_printf(sampled, "%d ", entry->message->line);
    cr_expect_str_eq(sampled->str, lines);
}

Test(sample, each_shape_has_its_first_its_likest_and_what_they_refer_to)
{
    expect_sampled("", "1 20 41 321 700 900 ");
}

Test(sample, its_size_can_be_chosen)
{
    expect_sampled(", sample: 1", "1 20 321 700 900 ");
}

Test(sample, it_can_be_turned_off)
{
    expect_sampled(", sample: all", "");
}

Test(sample, a_message_fills_its_headers_and_keeps_what_looks_like_an_address)
{
    write_file("m.jsonl", "{\"type\": \"push\", \"code\": \"${config.url}\"}");
    const struct entry *entry = load(API "workload: [messages: {file: m.jsonl, to: api, path: /, "
                                         "headers: {Kind: '${message.type}'}}]")
                                    ->workload->pdata[0];
    cr_expect_str_eq(((struct pair *)entry->request.headers->pdata[0])->value, "push");
    cr_expect_str_eq(entry->request.body, "{\"type\": \"push\", \"code\": \"$${config.url}\"}");
}
