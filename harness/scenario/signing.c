/* The `sign` key of a request: how its sender proves who it is. */
#include "scenario/loader.h"

#include <string.h>

static bool read_scheme(struct loader *loader, const struct node *node, void *member)
{
    static const char *const names[SIGN_SCHEME_COUNT] = {
        [SIGN_NONE] = "",
        [SIGN_STRIPE] = "stripe",
        [SIGN_GITHUB] = "github",
        [SIGN_STANDARD] = "standard",
    };
    int scheme = loader_choose(loader, node, names, SIGN_SCHEME_COUNT, "scheme");
    *(enum sign_scheme *)member = MAX(scheme, 0);
    return scheme > 0 || (scheme == 0 && LOADER_EXPECTED(loader, node, "a scheme"));
}

/* Only Standard Webhooks decodes its secret: Stripe's looks the same, and is used as it is. */
static bool read_secret(struct loader *loader, const struct node *node, void *member)
{
    static const char prefix[] = "whsec_";
    struct sign_spec *sign = member;
    if (!*node->text || has_control_character(node->text) || node_is_null(node))
        return LOADER_FAIL(loader, node, "sign: the secret must be one line of text");
    sign->key = scenario_text(loader->scenario, node->text);
    sign->key_size = strlen(sign->key);
    if (sign->scheme != SIGN_STANDARD)
        return true;
    const char *digits = node->text + (g_str_has_prefix(node->text, prefix) ? strlen(prefix) : 0);
    if (!g_regex_match_simple("^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2,4}={0,2}$", digits, 0, 0))
        return LOADER_FAIL(loader, node,
                           "sign: the secret must be base64, with or without %s before it", prefix);
    g_autofree char *padded = g_strconcat(digits, &"==="[(strlen(digits) + 3) % 4], NULL);
    sign->key = scenario_own(loader->scenario, g_base64_decode(padded, &sign->key_size), g_free);
    return true;
}

static const struct key sign_keys[] = {
    {"scheme", read_scheme, AT(sign_spec, scheme), .required = true},
    {"secret", read_secret, WHOLE, .required = true},
    {0},
};

bool read_sign(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, sign_keys, member);
}
