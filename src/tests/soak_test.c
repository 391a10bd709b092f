/* The contract without the harness: many clients repeat each other's requests on durable servers,
 * while the API, the relays and the consumers are killed at random. */
#include "tests/client.h"
#include "tests/rig.h"

#include <curl/curl.h>
#include <stdatomic.h>
#include <stdio.h>

enum { CLIENTS = 64, REQUESTS = 20000, KEYS = 2000, STUDENTS = 50 };

static const char *const services[] = {"api", "relay", "relay", "consumer", "consumer"};

static atomic_int next_request, clients_done, retries, wrong_answers;
static _Atomic(const char *) receipts[KEYS];

static struct answer save_until_answered(int key)
{
    g_autofree char *body =
        g_strdup_printf("{\"student\": \"student %d\", \"title\": \"plan %d\", \"revision\": 1,"
                        " \"exercises\": [{\"id\": \"scales\", \"minutes\": 10}]}",
                        key % STUDENTS, key);
    for (;; retries++) {
        struct answer answer = client_save(NUMBER(key), body);
        if (answer.status != 0 && answer.status != 503)
            return answer;
        g_usleep(20000); /* As a client backs off. */
    }
}

/* Neighbouring requests share a key, so they overlap and new keys come until the very end. */
static void *client(G_GNUC_UNUSED void *unused)
{
    for (int request; (request = next_request++) < REQUESTS;) {
        int key = request / (REQUESTS / KEYS);
        struct answer answer = save_until_answered(key);
        const char *earlier = atomic_exchange(&receipts[key], answer.body);
        wrong_answers += answer.status != 201 || (earlier && earlier != answer.body);
    }
    clients_done++;
    return NULL;
}

/* Paced by requests, not by time, so that a fast machine gets as many kills as a slow one. */
static int kill_until_clients_are_done(GPid *running)
{
    int kills = 0;
    for (; clients_done < CLIENTS; kills++) {
        int due = next_request + g_random_int_range(1, 200);
        await(next_request >= due || clients_done == CLIENTS);
        int victim = g_random_int_range(0, G_N_ELEMENTS(services));
        cr_assert(process_end(running[victim], SIGKILL) == 128 + SIGKILL, "it had died by itself");
        running[victim] = service_start(services[victim]);
    }
    return kills;
}

static void expect_one_of_everything(void)
{
    cr_assert(wrong_answers == 0);
    expect_text(sql("SELECT count(*), count(DISTINCT title) FROM plans"), "2000|2000");
    expect_text(sql("SELECT count(*) FROM notifications"), "2000");
    expect_text(practice(0, "admin", "reconcile"), "");
    for (int key = 0; key < KEYS; key++)
        expect_part(receipts[key], sql("SELECT id FROM plans WHERE title = 'plan %d'", key));
    expect_text(sql("SELECT count(*) FROM outbox JOIN ("
                    "    SELECT plan_id, rank() OVER (PARTITION BY student ORDER BY id)"
                    "    FROM notifications) applied"
                    " ON plan_id::text = payload->>'plan_id' AND rank = sequence"),
                "2000");
}

static void soak(const char *source)
{
    expect_text(sql("SELECT current_setting('fsync'), current_setting('synchronous_commit')"),
                "on|on");
    curl_global_init(CURL_GLOBAL_DEFAULT);
    g_setenv("RELAY_SOURCE", source, true);
    g_setenv("CONSUMER_LEASE_SECONDS", "2", true);
    GPid running[G_N_ELEMENTS(services)];
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        running[i] = service_start(services[i]);

    GThread *clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = g_thread_new("client", client, NULL);
    int kills = kill_until_clients_are_done(running);
    for (int i = 0; i < CLIENTS; i++)
        g_thread_join(clients[i]);

    /* Every entry, since a duplicate may come after the last notification. */
    await_sql("SELECT count(*) FROM outbox WHERE published_at IS NULL", "0");
    append("last", "last");
    await_sql("DELETE FROM notifications WHERE student = 'last' RETURNING title", "last");
    await(redis("XPENDING plans notify - + 1") == 0);

    expect_one_of_everything();
    fprintf(stderr,
            "%s: %d requests, %d retries, %d kills, %s duplicate deliveries, %s plans, "
            "%s notifications\n",
            source, REQUESTS, retries, kills, sql("SELECT sum(attempts - 1) FROM inbox"),
            sql("SELECT count(*) FROM plans"), sql("SELECT count(*) FROM notifications"));
}

TestSuite(soak, .init = rig_up, .fini = rig_down);

Test(soak, polling)
{
    soak("polling");
}

Test(soak, capture)
{
    practice(0, "admin", "enable-capture");
    soak("capture");
}
