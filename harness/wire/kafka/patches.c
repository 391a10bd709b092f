#include "wire/kafka/patches.h"

#include "wire/kafka/cluster.h"

/* In every message that names a broker, a four-byte port follows its host: in Metadata,
 * FindCoordinator and DescribeCluster, and in the tagged fields of Produce and Fetch. Looking for
 * the pair covers messages that are not understood too. No record holds it, as no client is told.
 */
void kafka_patch_addresses(GString *answer, int broker_port, int route_port)
{
    enum { PORT_BYTES = 4 };
    char address[sizeof KAFKA_HOST - 1 + PORT_BYTES] = KAFKA_HOST;
    kafka_overwrite_number(address + strlen(KAFKA_HOST), PORT_BYTES, broker_port);
    const char *end = answer->str + answer->len;
    for (char *at = answer->str; (at = memmem(at, (size_t)(end - at), address, sizeof address));
         at += sizeof address)
        kafka_overwrite_number(at + strlen(KAFKA_HOST), PORT_BYTES, route_port);
}

void kafka_patch_versions(struct kafka_call call, GString *frame)
{
    /* This request comes before the offer, so it may be of any version. Its answers begin alike. */
    const struct kafka_api *own = kafka_api(KAFKA_API_VERSIONS);
    call.version = MIN(call.version, own->last_version);
    size_t body;
    g_autoptr(json_t) answer =
        kafka_read_answer(call, (struct cursor){frame->str, frame->len}, &body);
    if (!answer || kafka_number(answer, "ErrorCode") != 0)
        return;
    KAFKA_EACH (offer, answer, "ApiKeys") {
        const struct kafka_api *api = kafka_api((int)kafka_number(offer, "ApiKey"));
        if (api && api->request && kafka_number(offer, "MinVersion") <= api->last_version &&
            kafka_number(offer, "MaxVersion") > api->last_version)
            json_object_set_new(offer, "MaxVersion", json_integer(api->last_version));
    }
    /* What follows the list stays as it is. A broker puts no tagged fields inside the list. */
    bool flexible = call.version >= own->first_flexible;
    g_autoptr(GString) list = g_string_new("");
    kafka_encode((struct kafka_format){own->response, call.version, flexible}, answer, list);
    g_string_overwrite_len(frame, body, list->str, (gssize)list->len - flexible);
}

void kafka_patch_wait(const json_t *request, GString *frame, size_t body)
{
    kafka_overwrite_number(frame->str + body + (json_object_get(request, "ReplicaId") ? 4 : 0), 4,
                           0);
}
