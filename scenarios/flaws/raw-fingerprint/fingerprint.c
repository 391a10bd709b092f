/* Wrong: hashes the bytes, which change when a client serialises its retry anew. */
#include "api/fingerprint.h"

char *fingerprint_of(const struct request *request, G_GNUC_UNUSED json_t *document)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, request->body->str, -1);
}
