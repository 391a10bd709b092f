/* The `sinks` section: HTTP endpoints that the harness plays. */
#include "scenario/loader.h"

static struct sink_answer *answer_add(struct scenario *scenario, GPtrArray *answers)
{
    struct sink_answer *answer = scenario_append(scenario, answers, sizeof *answer);
    *answer = (struct sink_answer){
        .status = 200,
        .body = scenario_text(scenario, "{}"),
        .content_type = "application/json",
    };
    return answer;
}

static const struct key answer_keys[] = {
    {"status", read_status, AT(sink_answer, status)},
    {"json", read_json, AT(sink_answer, body)},
    {"body", read_string, AT(sink_answer, body)},
    {"when", read_text, AT(sink_answer, when)},
    {0},
};

static bool read_answer(struct loader *loader, const struct node *node, void *answers)
{
    struct sink_answer *answer = answer_add(loader->scenario, answers);
    if (node->kind == NODE_SCALAR ? !read_status(loader, node, &answer->status)
                                  : !read_mapping(loader, node, answer_keys, answer))
        return false;
    if (node_get(node, "body"))
        answer->content_type = "text/plain; charset=utf-8";
    /* HTTP gives these no body; a client would read one as the start of the next answer. */
    if (answer->status == 204 || answer->status == 304)
        answer->body[0] = '\0';
    return check_one_of(loader, node, (const char *[]){"json", "body", NULL}, false);
}

static bool read_answers(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_answer, *(GPtrArray **)member);
}

static const struct key sink_keys[] = {
    {"dedupe", read_header_name, AT(sink_spec, dedupe)},
    {"delay", read_duration, AT(sink_spec, delay_us)},
    {"respond", read_answers, AT(sink_spec, answers)},
    {0},
};

static int conditional_first(const void *a, const void *b)
{
    return !(*(struct sink_answer *const *)a)->when - !(*(struct sink_answer *const *)b)->when;
}

static bool read_sink(struct loader *loader, const struct node *name, const struct node *node,
                      void *sinks)
{
    struct sink_spec read = {.answers = scenario_array(loader->scenario)};
    if (!read_new_name(loader, name, &read.name) || !read_mapping(loader, node, sink_keys, &read))
        return false;
    /* The last answer repeats, so it must be one for any call. GLib's sort is stable. */
    GPtrArray *answers = read.answers;
    g_ptr_array_sort(answers, conditional_first);
    if (answers->len == 0 || ((struct sink_answer *)answers->pdata[answers->len - 1])->when)
        answer_add(loader->scenario, answers);
    *(struct sink_spec *)scenario_append(loader->scenario, sinks, sizeof read) = read;
    return true;
}

bool read_sinks(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_sink, *(GPtrArray **)member);
}
