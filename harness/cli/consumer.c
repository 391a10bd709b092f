/* `crashwindow consumer`: a scenario in which a file of messages must have one outcome. */
#include "cli/oneline.h"

#include "scenario/scenario.h"

/* Base64 after its prefix, so that it suits every scheme. */
#define TEST_SECRET "whsec_Y3Jhc2h3aW5kb3cgdGVzdCBzZWNyZXQh"

static struct {
    char *messages, *path, *topic, *broker, *exchange, *effects, *sign, *secret, *expect, *replicas,
        *sample;
    char **headers, **ignore;
    gboolean reorder;
} given;

static const GOptionEntry options[] = {
    {"messages", 0, 0, G_OPTION_ARG_FILENAME, &given.messages,
     "The messages to deliver, as JSON, one on each line", "FILE"},
    {"path", 0, 0, G_OPTION_ARG_FILENAME, &given.path, "POST them to this path, on $PORT", "PATH"},
    {"topic", 0, 0, G_OPTION_ARG_FILENAME, &given.topic,
     "Or publish them to this stream, queue or topic", "NAME"},
    {"broker", 0, 0, G_OPTION_ARG_FILENAME, &given.broker,
     "The broker that holds --topic (default: redis)", "NAME"},
    {"exchange", 0, 0, G_OPTION_ARG_FILENAME, &given.exchange,
     "On RabbitMQ, publish to this exchange, with --topic as the routing key", "NAME"},
    {"effects", 0, 0, G_OPTION_ARG_FILENAME, &given.effects,
     "A query for what must not change (default: all tables, calls and publishes)", "SQL"},
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.ignore,
     "Do not compare this table, table.column, sink or topic; * matches anything; repeatable",
     "NAME"},
    {"reorder", 0, 0, G_OPTION_ARG_NONE, &given.reorder, "Also deliver them out of order", NULL},
    {"sign", 0, 0, G_OPTION_ARG_FILENAME, &given.sign,
     "Sign webhooks as stripe, github or standard (Standard Webhooks) does", "SCHEME"},
    {"secret", 0, 0, G_OPTION_ARG_FILENAME, &given.secret,
     "The secret for --sign, which the program finds in $WEBHOOK_SECRET (default: a test secret)",
     "TEXT"},
    {"header", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.headers,
     "A header for each message, such as 'X-Event: ${message.type}'; repeatable", "'NAME: VALUE'"},
    {"expect", 0, 0, G_OPTION_ARG_FILENAME, &given.expect,
     "The statuses that accept a webhook, such as 2xx,409 (default: 2xx)", "LIST"},
    {"replicas", 0, 0, G_OPTION_ARG_FILENAME, &given.replicas,
     "How many copies of the program run (default: 2)", "N"},
    {"sample", 0, 0, G_OPTION_ARG_FILENAME, &given.sample,
     "How many messages of each shape get faults, in a long file (default: 2)", "N|all"},
    G_OPTION_ENTRY_NULL,
};

static bool check_given(GError **error)
{
    if (!given.messages)
        return FAIL(error, "--messages is missing: give a file with one JSON message on each line");
    if (!given.path == !given.topic)
        return FAIL(error, "give either --path, for a webhook handler, or --topic, for a consumer "
                           "that reads from a broker");
    if (given.path && given.broker)
        return FAIL(error,
                    "--broker goes with --topic; to give a webhook handler one, use --server");
    if (given.exchange && g_strcmp0(given.broker, "rabbitmq") != 0)
        return FAIL(error, "--exchange goes with --broker rabbitmq");
    if (given.topic && (given.sign || given.expect))
        return FAIL(error, "--sign and --expect go with --path");
    return !given.secret || given.sign || FAIL(error, "--secret needs --sign");
}

/* The program is told the secret under the two names that it most likely reads. */
static void add_signing(json_t *messages, json_t *service)
{
    json_t *env = oneline_section(service, "env");
    g_autofree char *scheme = g_ascii_strup(given.sign, -1);
    g_autofree char *own = g_strconcat(scheme, "_WEBHOOK_SECRET", NULL);
    const char *names[] = {own, "WEBHOOK_SECRET"}, *secret = given.secret;
    for (size_t i = 0; !secret && i < G_N_ELEMENTS(names); i++)
        secret = json_string_value(json_object_get(env, names[i]));
    secret = secret ? secret : TEST_SECRET;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!json_object_get(env, names[i]))
            oneline_set(env, names[i], secret);
    json_object_set_new(messages, "sign",
                        json_pack("{ss ss}", "scheme", given.sign, "secret", secret));
}

static void add_webhook(json_t *messages, json_t *service)
{
    json_object_set_new(service, "http", json_true());
    oneline_set(messages, "to", "consumer");
    oneline_set(messages, "path", given.path);
    /* Providers try again after any refusal. */
    json_object_set_new(messages, "retry_on", json_pack("[sss]", "3xx", "4xx", "5xx"));
    oneline_set_split(messages, "expect", given.expect);
    if (given.sign)
        add_signing(messages, service);
}

static bool add_stream(json_t *messages, json_t *scenario, GError **error)
{
    const char *broker = given.broker ? given.broker : "redis";
    if (!broker_is_known(broker, error)) {
        g_prefix_error(error, "--broker: ");
        return false;
    }
    oneline_section(scenario, broker);
    oneline_set(messages, "to", broker);
    oneline_set(messages, "topic", given.topic);
    oneline_set(messages, "exchange", given.exchange);
    return true;
}

static enum verdict consumer(char **, GError **error)
{
    g_autoptr(json_t) scenario = oneline_scenario("consumer", error);
    if (!scenario || !check_given(error))
        return VERDICT_INCONCLUSIVE;
    json_t *service = oneline_section(oneline_section(scenario, "services"), "consumer");
    oneline_set_count(service, "replicas", given.replicas ? given.replicas : "2");
    g_autoptr(json_t) messages = json_pack("{ss}", "file", given.messages);
    oneline_set_count(messages, "sample", given.sample);
    if (given.path)
        add_webhook(messages, service);
    if ((given.topic && !add_stream(messages, scenario, error)) ||
        !oneline_headers(messages, given.headers, error))
        return VERDICT_INCONCLUSIVE;
    json_t *worker = json_object_get(json_object_get(scenario, "services"), "worker");
    if (worker && given.sign)
        json_object_set(worker, "env", json_object_get(service, "env"));
    json_object_set_new(scenario, "workload", json_pack("[{sO}]", "messages", messages));

    json_t *check =
        oneline_section(oneline_section(oneline_section(scenario, "checks"), "outcome"), "outcome");
    oneline_set(check, "effects", given.effects);
    oneline_set_list(check, "ignore", given.ignore);
    if (!json_object_get(scenario, "faults"))
        oneline_set_split(scenario, "faults", "kill,duplicate");
    if (given.reorder)
        json_array_append_new(json_object_get(scenario, "faults"), json_string("reorder"));
    return oneline_run(scenario, error);
}

const struct command consumer_command = {
    .name = "consumer",
    .operands = "",
    .summary = "Test a webhook handler or a stream's consumer for idempotency",
    .details =
        "It delivers each message once, and keeps the outcome. That must not change when a\n"
        "message comes again: later, to two replicas at once, or after a kill at any window.\n\n"
        "Example: crashwindow consumer --run 'node app.js' --schema schema.sql \\\n"
        "           --messages events.jsonl --path /webhook --sign stripe\n",
    .options = options,
    .oneline = true,
    .run = consumer,
};
