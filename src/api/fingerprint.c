#include "api/fingerprint.h"

#include "api/canonical.h"

/* Of the content, not the bytes: a client may serialise its retry anew. Keys serve one route; if
 * they served several, the method and the path would belong in here too. */
char *fingerprint_of(G_GNUC_UNUSED const struct request *request, json_t *document)
{
    g_autofree char *canonical = canonical_form(document);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, canonical, -1);
}
