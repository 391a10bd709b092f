/* The `receipts` check: final answers have the expected status, and the successful answers to
 * requests of one name agree. Withheld answers count: the client might have heard them. */
#include "check/check.h"
#include "check/rows.h"

/* One member that the answers to one name must agree on. */
struct term {
    const char *member;
    const json_t *value; /* In the first answer that had it. */
};

struct audit {
    struct trial_result *result;
    struct finding *finding; /* The first objection; later ones are its witnesses. */
    GHashTable *terms;       /* A request's name to its GPtrArray of struct term. */
};

/* Takes `message`. */
static void object(struct audit *audit, const char *subject, char *message)
{
    if (!audit->finding)
        audit->finding =
            finding_add(audit->result, "receipts", VIOLATION_RECEIPT, subject, "%s", message);
    finding_witness(audit->finding, "%s", message);
    g_free(message);
}

static bool is_success(int status)
{
    return status / 100 == 2;
}

static void judge_status(struct audit *audit, const struct answer *answer)
{
    const GArray *expect = answer->request->expect;
    if (expect->len == 0 && is_success(answer->status))
        return;
    g_autoptr(GString) wanted = g_string_new(expect->len ? "" : "2xx");
    for (guint i = 0; i < expect->len; i++) {
        int status = g_array_index(expect, int, i);
        if (status == answer->status)
            return;
        g_string_append_printf(wanted, "%s%d", i ? " or " : "", status);
    }
    g_autofree char *body = json_words(answer->response);
    g_autofree char *name = request_text(answer->request);
    object(audit, NULL,
           g_strdup_printf("request \"%s\" was answered %d, not %s (%s)", name, answer->status,
                           wanted->str, body));
}

static void judge_term(struct audit *audit, const struct answer *answer, struct term *term)
{
    const char *name = answer->request->name;
    const json_t *value = json_member_at(answer->response, term->member);
    if (!value) {
        g_autofree char *body = json_words(answer->response);
        object(audit, NULL,
               g_strdup_printf("request \"%s\" was answered %d without `%s` (%s)", name,
                               answer->status, term->member, body));
    } else if (!term->value) {
        term->value = value;
    } else if (!json_equal(term->value, value)) {
        g_autofree char *first = json_words(term->value);
        g_autofree char *second = json_words(value);
        object(audit, second,
               g_strdup_printf("request \"%s\" got two receipts: `%s` was %s, then %s", name,
                               term->member, first, second));
    }
}

static gboolean term_is_for(const void *term, const void *member)
{
    return g_str_equal(((const struct term *)term)->member, member);
}

/* A member that one request lists binds every request of that name. */
static void add_terms(struct audit *audit, const struct request_spec *request)
{
    GPtrArray *terms = g_hash_table_lookup(audit->terms, request->name);
    if (!terms) {
        terms = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(audit->terms, request->name, terms);
    }
    EACH (const char, member, request->receipt) {
        struct term term = {.member = member};
        if (!g_ptr_array_find_with_equal_func(terms, member, term_is_for, NULL))
            g_ptr_array_add(terms, g_memdup2(&term, sizeof term));
    }
}

void check_receipts(const GPtrArray *answers, struct trial_result *result)
{
    g_autoptr(GHashTable) terms =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    struct audit audit = {.result = result, .terms = terms};
    EACH (const struct answer, answer, answers)
        add_terms(&audit, answer->request);
    EACH (const struct answer, answer, answers) {
        if (answer->final && !answer->after_abandon)
            judge_status(&audit, answer);
        if (!is_success(answer->status))
            continue;
        const GPtrArray *own = g_hash_table_lookup(terms, answer->request->name);
        EACH (struct term, term, own)
            judge_term(&audit, answer, term);
    }
}
