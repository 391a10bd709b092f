/* Whether a later answer is the first one again. */
#include "check/contract/contract.h"

#include "check/rows.h"

static const char *header_of(const struct answer *answer, const char *name)
{
    for (guint i = 0; answer->headers && i < answer->headers->len; i += 2)
        if (g_ascii_strcasecmp(answer->headers->pdata[i], name) == 0)
            return answer->headers->pdata[i + 1];
    return NULL;
}

bool answer_is_marked_replayed(const struct answer *answer)
{
    const char *mark = header_of(answer, "Idempotent-Replayed");
    return mark && g_ascii_strcasecmp(mark, "true") == 0;
}

static char *changed(const char *path, const json_t *first, const json_t *again)
{
    g_autofree char *was = first ? json_words(first) : g_strdup("missing");
    g_autofree char *is = again ? json_words(again) : g_strdup("missing");
    return *path ? g_strdup_printf("`%s` was %s, then %s", path, was, is)
                 : g_strdup_printf("the body was %s, then %s", was, is);
}

/* A store may write 10.0 back as 10. */
static bool same_value(const json_t *first, const json_t *again)
{
    if (json_is_number(first) && json_is_number(again) && json_typeof(first) != json_typeof(again))
        return json_number_value(first) == json_number_value(again);
    return json_equal(first, again);
}

/* Unless it must be verbatim, a replay may say that it is one: by a new member, or by a flag. */
static char *difference_at(const char *path, const json_t *first, const json_t *again,
                           bool verbatim)
{
    if (json_is_array(first) && json_is_array(again) &&
        json_array_size(first) == json_array_size(again)) {
        char *difference = NULL;
        for (size_t i = 0; i < json_array_size(first) && !difference; i++) {
            g_autofree char *inner = g_strdup_printf("%s%s%zu", path, *path ? "." : "", i);
            difference =
                difference_at(inner, json_array_get(first, i), json_array_get(again, i), verbatim);
        }
        return difference;
    }
    if (!json_is_object(first) || !json_is_object(again))
        return same_value(first, again) ? NULL : changed(path, first, again);
    g_autoptr(json_t) members = json_copy((json_t *)first);
    if (verbatim)
        json_object_update_missing(members, (json_t *)again);
    const char *name;
    const json_t *unused;
    json_object_foreach (members, name, unused) {
        const json_t *was = json_object_get(first, name), *is = json_object_get(again, name);
        if (!verbatim && !*path && json_is_boolean(was) && json_is_boolean(is) &&
            g_regex_match_simple("replay|idempot|dup|cache|creat|new|exist|already", name,
                                 G_REGEX_CASELESS, 0))
            continue;
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", name, NULL);
        char *difference = difference_at(inner, was, is, verbatim);
        if (difference)
            return difference;
    }
    return NULL;
}

char *replay_difference(const struct docket *docket, const struct answer *first,
                        const struct answer *again)
{
    bool verbatim = docket->profile->replays_verbatim;
    if (verbatim && first->status != again->status)
        return g_strdup_printf("the status was %d, then %d", first->status, again->status);
    const GPtrArray *receipt = docket->spec->request.receipt;
    EACH (const char, member, receipt) {
        const json_t *was = json_member_at(first->response, member);
        const json_t *is = json_member_at(again->response, member);
        if (!same_value(was, is))
            return changed(member, was, is);
    }
    if (receipt->len > 0)
        return NULL;
    const char *was = header_of(first, "Location"), *is = header_of(again, "Location");
    if (was && is && !g_str_equal(g_strrstr(was, "/") ?: was, g_strrstr(is, "/") ?: is))
        return g_strdup_printf("Location was %s, then %s", was, is);
    return difference_at("", first->response, again->response, verbatim);
}
