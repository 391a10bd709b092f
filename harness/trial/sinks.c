/* The third parties that the harness plays. */
#include "trial/state.h"

struct sink_state *sink_state(struct trial *trial, const char *name)
{
    struct sink_state *state = g_hash_table_lookup(trial->sink_states, name);
    if (!state) {
        state = g_new0(struct sink_state, 1);
        state->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(trial->sink_states, g_strdup(name), state);
    }
    return state;
}

void sink_state_free(struct sink_state *state)
{
    g_hash_table_unref(state->keys);
    g_free(state);
}

static const struct sink_answer *choose_answer(const struct sink_spec *sink,
                                               struct sink_state *state, struct cursor body)
{
    const struct sink_answer *chosen = NULL;
    unsigned turn = 0;
    EACH (struct sink_answer, answer, sink->answers) {
        if (answer->when && memmem(body.at, body.size, answer->when, strlen(answer->when)))
            return answer;
        if (!answer->when && turn++ <= state->turn)
            chosen = answer;
    }
    state->turn++;
    return chosen;
}

struct http_message *sink_receive(struct trial *trial, const struct sink_spec *sink,
                                  const struct http_message *request, bool *effect)
{
    struct sink_state *state = sink_state(trial, sink->name);
    const struct sink_answer *chosen = choose_answer(sink, state, http_message_body(request));
    g_assert(chosen);
    const char *key = sink->dedupe ? http_message_header(request, sink->dedupe) : NULL;
    *effect = chosen->status / 100 == 2 &&
              (!key || !*key || g_hash_table_add(state->keys, g_strdup(key)));

    const char *body = chosen->body ? chosen->body : "";
    struct http_message *answer = http_message_new(body, strlen(body));
    answer->status = chosen->status;
    if (chosen->content_type)
        http_message_add_header(answer, "Content-Type", chosen->content_type);
    return answer;
}
