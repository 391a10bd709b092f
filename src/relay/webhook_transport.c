/* The webhook transport POSTs each payload to WEBHOOK_URL, several at once over connections that
 * are kept alive. The message's id goes in Idempotency-Key, and a 2xx is the confirmation. */
#include "base/clock.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/stop.h"
#include "relay/transport.h"

#include <curl/curl.h>

enum { REQUEST_TIMEOUT_MS = 10000 };

/* One request at a time, reused from message to message. */
struct slot {
    CURL *curl;
    struct curl_slist *headers;
    struct attempt *attempt;
};

struct webhook {
    struct transport transport;
    CURLM *multi; /* Made on first use: starting libcurl takes milliseconds. */
    GQueue idle;  /* Of slots. */
};

/* Only a verdict on the message itself is final. A 401 or a 404 is a receiver that is set up
 * wrongly, which is an outage like any other. */
static enum outcome outcome_of(long status)
{
    if (status >= 200 && status < 300)
        return OUTCOME_CONFIRMED;
    return status == 400 || status == 413 || status == 422 ? OUTCOME_REFUSED : OUTCOME_DEFERRED;
}

static size_t discard(G_GNUC_UNUSED char *data, size_t size, size_t count,
                      G_GNUC_UNUSED void *unused)
{
    return size * count;
}

static struct slot *slot_new(void)
{
    struct slot *slot = g_new0(struct slot, 1);
    slot->curl = curl_easy_init();
    curl_easy_setopt(slot->curl, CURLOPT_URL, settings()->webhook_url);
    curl_easy_setopt(slot->curl, CURLOPT_TIMEOUT_MS, (long)REQUEST_TIMEOUT_MS);
    curl_easy_setopt(slot->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(slot->curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(slot->curl, CURLOPT_PRIVATE, slot);
    return slot;
}

static void slot_free(void *data)
{
    struct slot *slot = data;
    curl_easy_cleanup(slot->curl);
    g_free(slot);
}

/* Percent-encodes the value, so that no student's name can start a header of its own. */
static void add_header(struct slot *slot, const char *prefix, const char *value)
{
    g_autoptr(GString) line = g_string_new(prefix);
    g_string_append_uri_escaped(line, value, NULL, false);
    slot->headers = curl_slist_append(slot->headers, line->str);
}

static void start(struct webhook *self, struct attempt *attempt)
{
    struct slot *slot = self->idle.length ? g_queue_pop_head(&self->idle) : slot_new();
    slot->attempt = attempt;
    slot->headers = curl_slist_append(NULL, "Content-Type: application/json");
    add_header(slot, "Idempotency-Key: ", attempt->message.id);
    add_header(slot, "Practice-Aggregate: ", attempt->message.aggregate);
    add_header(slot, "Practice-Sequence: ", attempt->message.sequence);
    curl_easy_setopt(slot->curl, CURLOPT_HTTPHEADER, slot->headers);
    curl_easy_setopt(slot->curl, CURLOPT_POSTFIELDS, attempt->message.payload);
    curl_multi_add_handle(self->multi, slot->curl);
}

static void finish(struct webhook *self, CURL *curl, CURLcode result)
{
    char *private = NULL;
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_PRIVATE, &private);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    struct slot *slot = (struct slot *)private;

    if (result != CURLE_OK) {
        attempt_fail(slot->attempt, OUTCOME_DEFERRED, curl_easy_strerror(result));
    } else if (outcome_of(status) == OUTCOME_CONFIRMED) {
        slot->attempt->outcome = OUTCOME_CONFIRMED;
    } else {
        g_autofree char *reason = g_strdup_printf("the webhook answered %ld", status);
        attempt_fail(slot->attempt, outcome_of(status), reason);
    }
    curl_multi_remove_handle(self->multi, curl);
    curl_slist_free_all(slot->headers);
    g_queue_push_head(&self->idle, slot);
}

/* Moves the requests along, or waits until they can move. Returns how many finished. */
static int advance(struct webhook *self)
{
    int unused, finished = 0;
    curl_multi_perform(self->multi, &unused);
    for (CURLMsg *done; (done = curl_multi_info_read(self->multi, &unused)); finished++)
        finish(self, done->easy_handle, done->data.result);
    if (finished == 0)
        curl_multi_poll(self->multi, NULL, 0, REQUEST_TIMEOUT_MS, NULL);
    return finished;
}

static void send_wave(struct transport *transport, struct attempt **wave, size_t count,
                      gint64 deadline_ms)
{
    struct webhook *self = (struct webhook *)transport;
    int limit = settings()->webhook_concurrency;
    if (!self->multi) {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        self->multi = curl_multi_init();
        curl_multi_setopt(self->multi, CURLMOPT_MAXCONNECTS, (long)limit);
    }
    size_t next = 0;
    for (int running = 0;; running -= advance(self)) {
        bool may_start = clock_ms() < deadline_ms && !stop_requested();
        for (; may_start && next < count && running < limit; running++)
            start(self, wave[next++]);
        if (running == 0)
            return;
    }
}

static void close_transport(struct transport *transport)
{
    struct webhook *self = (struct webhook *)transport;
    g_queue_clear_full(&self->idle, slot_free);
    if (self->multi) {
        curl_multi_cleanup(self->multi);
        curl_global_cleanup();
    }
    g_free(self);
}

struct transport *webhook_transport_open(GError **error)
{
    const char *url = settings()->webhook_url;
    if (!url || !(g_str_has_prefix(url, "http://") || g_str_has_prefix(url, "https://"))) {
        g_set_error(error, PRACTICE_ERROR, ERROR_USAGE, "WEBHOOK_URL must be an http or https URL");
        return NULL;
    }
    struct webhook *self = g_new0(struct webhook, 1);
    self->transport = (struct transport){.send = send_wave, .close = close_transport};
    return &self->transport;
}
