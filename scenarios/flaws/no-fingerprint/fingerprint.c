/* Wrong: the key alone identifies a request, whatever its content. */
#include "api/fingerprint.h"

char *fingerprint_of(G_GNUC_UNUSED const struct request *request, G_GNUC_UNUSED json_t *document)
{
    return g_strdup("");
}
