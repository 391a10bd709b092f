#include "trial/signature.h"

#include <inttypes.h>

/* Takes `value`. */
static void set_header(struct http_message *request, const char *name, char *value)
{
    for (guint i = request->headers->len; i > 0; i -= 2)
        if (g_ascii_strcasecmp(request->headers->pdata[i - 2], name) == 0)
            g_ptr_array_remove_range(request->headers, i - 2, 2);
    http_message_add_header(request, name, value);
    g_free(value);
}

/* Unless the scenario gives one, it follows from the body: a repeat has the same id. */
static const char *delivery_id(struct http_message *request, const char *header)
{
    if (!http_message_header(request, header)) {
        g_autofree char *hex = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, request->body);
        set_header(request, header,
                   g_strdup_printf("%.8s-%.4s-4%.3s-8%.3s-%.12s", hex, hex + 8, hex + 12, hex + 15,
                                   hex + 18));
    }
    return http_message_header(request, header);
}

static GHmac *digest(const struct http_message *request, const struct sign_spec *sign,
                     const char *preamble)
{
    GHmac *hmac = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)sign->key, sign->key_size);
    struct cursor body = http_message_body(request);
    g_hmac_update(hmac, (const guchar *)preamble, -1);
    g_hmac_update(hmac, (const guchar *)body.at, (gssize)body.size);
    return hmac;
}

static void as_stripe(struct http_message *request, const struct sign_spec *sign, const char *now)
{
    g_autofree char *preamble = g_strconcat(now, ".", NULL);
    g_autoptr(GHmac) hmac = digest(request, sign, preamble);
    set_header(request, "Stripe-Signature",
               g_strdup_printf("t=%s,v1=%s", now, g_hmac_get_string(hmac)));
}

static void as_github(struct http_message *request, const struct sign_spec *sign, const char *)
{
    g_autoptr(GHmac) hmac = digest(request, sign, "");
    delivery_id(request, "X-GitHub-Delivery");
    set_header(request, "X-Hub-Signature-256",
               g_strconcat("sha256=", g_hmac_get_string(hmac), NULL));
}

static void as_standard(struct http_message *request, const struct sign_spec *sign, const char *now)
{
    g_autofree char *preamble = g_strdup_printf("%s.%s.", delivery_id(request, "webhook-id"), now);
    g_autoptr(GHmac) hmac = digest(request, sign, preamble);
    guint8 bytes[32];
    gsize size = sizeof bytes;
    g_hmac_get_digest(hmac, bytes, &size);
    g_autofree char *base64 = g_base64_encode(bytes, size);
    set_header(request, "webhook-timestamp", g_strdup(now));
    set_header(request, "webhook-signature", g_strconcat("v1,", base64, NULL));
}

void signature_add(struct http_message *request, const struct sign_spec *sign, int64_t wall_us)
{
    static void (*const signers[SIGN_SCHEME_COUNT])(struct http_message *, const struct sign_spec *,
                                                    const char *) = {
        [SIGN_STRIPE] = as_stripe, [SIGN_GITHUB] = as_github, [SIGN_STANDARD] = as_standard};
    if (sign->scheme == SIGN_NONE)
        return;
    g_autofree char *now = g_strdup_printf("%" PRId64, wall_us / SECOND_US);
    signers[sign->scheme](request, sign, now);
}
