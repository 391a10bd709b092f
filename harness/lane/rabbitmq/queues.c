/* What the lane's RabbitMQ holds: at the start of each trial, and as work that is owed. */
#include "lane/rabbitmq/rabbitmq.h"

/* The broker dates a message a little later than the proxy does. */
#define EXPIRY_LAG_US SECOND_US

/* Less than rabbitmqctl takes to start, whose changes the proxy does not see. */
#define FRESH_US (50 * MILLISECOND_US)

static json_int_t number_in(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static char *name_of(const json_t *queue)
{
    gsize size;
    g_autofree char *name =
        (char *)g_base64_decode(json_string_value(json_object_get(queue, "name")), &size);
    return g_utf8_make_valid(name, (gssize)size);
}

static bool tell(struct rabbitmq *rabbitmq, const char *request, GError **error)
{
    g_autoptr(json_t) answer = rabbitmq_ask(rabbitmq, request, error);
    return answer != NULL;
}

static bool save(struct server *server, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    g_autoptr(json_t) state = rabbitmq_ask(rabbitmq, "save", error);
    size_t index;
    json_t *queue;
    json_array_foreach (json_object_get(state, "queues"), index, queue) {
        if (number_in(queue, "ready") == 0)
            continue;
        g_autofree char *name = name_of(queue);
        if (json_is_true(json_object_get(queue, "stream")) ||
            !g_str_equal(json_string_value(json_object_get(queue, "vhost")), "/"))
            return FAIL(error,
                        "`setup` left messages in %s; only those in classic and quorum queues of "
                        "the virtual host / can be put back for each trial",
                        name);
        if (!rabbitmq_drain(rabbitmq, name, error))
            return false;
    }
    return state != NULL;
}

static bool restore(struct rabbitmq *rabbitmq, const char *clearing, GError **error)
{
    g_hash_table_remove_all(rabbitmq->shared.expiries);
    rabbitmq->shared.stirred = true;
    if (json_array_size(rabbitmq->saved) > 0 && !tell(rabbitmq, "unbind", error))
        return false;
    if (!tell(rabbitmq, clearing, error))
        return false;
    for (size_t i = 0; i < json_array_size(rabbitmq->saved); i++)
        if (!rabbitmq_put_back(rabbitmq, json_array_get(rabbitmq->saved, i), error))
            return false;
    return tell(rabbitmq, "bind", error);
}

static bool reset_warm(struct server *server)
{
    return restore((struct rabbitmq *)server, "purge", NULL);
}

static bool reset_cold(struct server *server, GError **error)
{
    return restore((struct rabbitmq *)server, "clear", error);
}

/* Hours of silence are hundreds of jumps, between which nothing changes. */
static const json_t *look(struct rabbitmq *rabbitmq, GError **error)
{
    if (rabbitmq->view && !rabbitmq->shared.stirred &&
        g_get_monotonic_time() - rabbitmq->viewed_us < FRESH_US)
        return rabbitmq->view;
    rabbitmq->shared.stirred = false;
    rabbitmq->viewed_us = g_get_monotonic_time();
    json_decref(rabbitmq->view);
    return rabbitmq->view = rabbitmq_ask(rabbitmq, "look", error);
}

/* AMQP does not tell which queue holds a message that has its own `expiration`, so any may. */
static int64_t soonest_expiry_us(const struct rabbitmq *rabbitmq)
{
    int64_t soonest_us = INT64_MAX, now_us = g_get_monotonic_time();
    GHashTableIter expiries;
    void *end_us;
    for (g_hash_table_iter_init(&expiries, rabbitmq->shared.expiries);
         g_hash_table_iter_next(&expiries, NULL, &end_us);)
        if (*(int64_t *)end_us + EXPIRY_LAG_US > now_us)
            soonest_us = MIN(soonest_us, MAX(*(int64_t *)end_us - now_us, 1));
    return soonest_us;
}

/* Until the broker expires one of its messages; INT64_MAX if it never will. */
static int64_t life_us(const struct rabbitmq *rabbitmq, const json_t *queue)
{
    if (number_in(queue, "ready") == 0 || json_is_true(json_object_get(queue, "stream")))
        return INT64_MAX;
    json_int_t life_ms = number_in(queue, "life_ms");
    return MIN(soonest_expiry_us(rabbitmq), life_ms > 0 ? life_ms * MILLISECOND_US : INT64_MAX);
}

/* A queue with no consumer may be polled, or wait for one that is reconnecting, or be a grave. */
static bool count_backlog(struct server *server, struct backlog *backlog, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    const json_t *state = look(rabbitmq, error);
    backlog->messages += (size_t)number_in(state, "unacknowledged");
    size_t index;
    json_t *queue;
    json_array_foreach (json_object_get(state, "queues"), index, queue) {
        size_t ready = (size_t)number_in(queue, "ready");
        if (life_us(rabbitmq, queue) <= SERVER_SHORT_TIMER_US ||
            (number_in(queue, "consumers") > 0 && !json_is_true(json_object_get(queue, "stream"))))
            backlog->messages += ready;
        backlog->may_hide_more |= ready > 0;
    }
    return state != NULL;
}

static bool find_timer(struct server *server, struct server_timer *timer, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    const json_t *state = look(rabbitmq, error);
    size_t index;
    json_t *queue;
    json_array_foreach (json_object_get(state, "queues"), index, queue) {
        int64_t left_us = life_us(rabbitmq, queue);
        if (left_us >= (timer->left_us ? timer->left_us : INT64_MAX))
            continue;
        g_autofree char *name = name_of(queue), *excerpt = text_excerpt(name, strlen(name), 30);
        timer->left_us = left_us;
        g_snprintf(timer->what, sizeof timer->what, "expired a message in the queue %s", excerpt);
    }
    return state != NULL;
}

static bool age(struct server *server, GError **error)
{
    return tell((struct rabbitmq *)server, "age", error);
}

static const char *const variables[] = {NULL};

const struct server_kind rabbitmq_kind = {
    .name = "rabbitmq",
    .size = sizeof(struct rabbitmq),
    .protocol = &amqp_protocol,
    .real_time = true,
    .joining_us = SERVER_JOINING_US,
    .url_format = "amqp://guest:guest@127.0.0.1:%d",
    .url_variable = "AMQP_URL",
    .variables = variables,
    .help_format = "export AMQP_URL=amqp://guest:guest@127.0.0.1:%d",
    .create = rabbitmq_create,
    .launch = rabbitmq_launch,
    .connect = rabbitmq_connect,
    .disconnect = rabbitmq_disconnect,
    .destroy = rabbitmq_destroy,
    .save = save,
    .reset_warm = reset_warm,
    .reset_cold = reset_cold,
    .publish = rabbitmq_publish,
    .republish = rabbitmq_republish,
    .backlog = count_backlog,
    .timer = find_timer,
    .age = age,
};
