#include "wire/amqp/channel.h"

struct delivery {
    uint64_t tag;
    char *label, *detail;
    unsigned shape;
    json_t *row;
    bool settled; /* A rollback can take that back. */
};

static void delivery_free(void *data)
{
    struct delivery *delivery = data;
    g_free(delivery->label);
    g_free(delivery->detail);
    json_decref(delivery->row);
    g_free(delivery);
}

struct amqp_channel *amqp_channel_new(struct amqp_shared *shared)
{
    struct amqp_channel *channel = g_new0(struct amqp_channel, 1);
    channel->shared = shared;
    channel->auto_ackers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return channel;
}

void amqp_channel_free(struct amqp_channel *channel)
{
    g_hash_table_unref(channel->auto_ackers);
    g_queue_clear_full(&channel->unsettled, delivery_free);
    step_free(channel->transaction);
    g_free(channel);
}

static void end_settling(struct amqp_channel *channel, bool for_good)
{
    for (GList *node = channel->unsettled.head, *next; node; node = next) {
        next = node->next;
        struct delivery *delivery = node->data;
        if (delivery->settled && for_good) {
            delivery_free(delivery);
            g_queue_delete_link(&channel->unsettled, node);
        } else {
            delivery->settled = false;
        }
    }
}

/* `multiple` covers all up to the tag, and with a tag of 0, all. NULL if it covers none. */
static struct step *settle(struct amqp_channel *channel, uint64_t tag, bool multiple,
                           const char *event)
{
    struct step *step = NULL;
    for (GList *node = channel->unsettled.head; node; node = node->next) {
        struct delivery *delivery = node->data;
        if (delivery->settled ||
            !(delivery->tag == tag || (multiple && (delivery->tag < tag || tag == 0))))
            continue;
        if (!step) {
            g_autofree char *detail = g_strjoin("  ", event, delivery->detail, NULL);
            step = step_new(STEP_ACK, delivery->label,
                            g_str_equal(event, "ack") ? delivery->detail : detail);
            step->shape = delivery->shape + g_str_hash(event);
        }
        json_t *row = json_copy(delivery->row);
        json_object_set_new(row, "event", json_string(event));
        json_array_append_new(step->rows, row);
        delivery->settled = true;
    }
    if (!channel->transactional)
        end_settling(channel, true);
    return step;
}

static struct step *message_step(struct amqp_channel *channel, const struct amqp_command *command)
{
    const amqp_basic_ack_t *ack = command->fields;
    const amqp_basic_nack_t *nack = command->fields;
    const amqp_basic_reject_t *reject = command->fields;
    switch (command->method) {
    case AMQP_BASIC_PUBLISH_METHOD: {
        struct step *step = amqp_message_step(STEP_PUBLISH, amqp_message_in(command));
        json_object_set_new(json_array_get(step->rows, 0), "event", json_string("publish"));
        step->refusable = true;
        return step;
    }
    case AMQP_BASIC_ACK_METHOD:
        return settle(channel, ack->delivery_tag, ack->multiple, "ack");
    case AMQP_BASIC_NACK_METHOD:
        return settle(channel, nack->delivery_tag, nack->multiple,
                      nack->requeue ? "requeue" : "reject");
    case AMQP_BASIC_REJECT_METHOD:
        return settle(channel, reject->delivery_tag, false, reject->requeue ? "requeue" : "reject");
    default:
        return NULL;
    }
}

/* A transaction is named after its first publish, if it has any. Only a publish can fail it. */
static void add_to_transaction(struct amqp_channel *channel, struct step *step)
{
    struct step *sum = channel->transaction;
    if (sum) {
        json_array_extend(sum->rows, step->rows);
        sum->shape = sum->shape * 31 + step->shape;
    }
    if (sum && (sum->kind == STEP_PUBLISH || step->kind == STEP_ACK)) {
        step_free(step);
        return;
    }
    if (sum) {
        json_array_clear(step->rows);
        json_array_extend(step->rows, sum->rows);
        step->shape = sum->shape;
    }
    step_free(sum);
    channel->transaction = step;
}

static char *tag_text(amqp_bytes_t tag)
{
    return g_strndup(tag.len ? tag.bytes : "", tag.len);
}

static void note_consumer(struct amqp_channel *channel, amqp_bytes_t tag)
{
    g_autofree char *text = tag_text(tag);
    if (channel->asked_for_auto_ack)
        g_hash_table_add(channel->auto_ackers, g_steal_pointer(&text));
    else
        g_hash_table_remove(channel->auto_ackers, text);
}

struct step *amqp_channel_send(struct amqp_channel *channel, const struct amqp_command *command)
{
    const amqp_basic_consume_t *consume = command->fields;
    switch (command->method) {
    case AMQP_CONFIRM_SELECT_METHOD:
        channel->confirms = true;
        return NULL;
    case AMQP_TX_SELECT_METHOD:
        channel->transactional = true;
        return NULL;
    case AMQP_TX_ROLLBACK_METHOD:
        end_settling(channel, false);
        g_clear_pointer(&channel->transaction, step_free);
        return NULL;
    case AMQP_TX_COMMIT_METHOD:
        end_settling(channel, true);
        return g_steal_pointer(&channel->transaction);
    case AMQP_BASIC_CONSUME_METHOD:
        channel->asked_for_auto_ack = consume->no_ack;
        if (consume->nowait)
            note_consumer(channel, consume->consumer_tag);
        return NULL;
    case AMQP_BASIC_GET_METHOD:
        channel->asked_for_auto_ack = ((const amqp_basic_get_t *)command->fields)->no_ack;
        return NULL;
    case AMQP_BASIC_RECOVER_METHOD:
    case AMQP_BASIC_RECOVER_ASYNC_METHOD:
        g_queue_clear_full(&channel->unsettled, delivery_free);
        return NULL;
    default:
        break;
    }
    struct step *step = message_step(channel, command);
    if (!step || !channel->transactional)
        return step;
    add_to_transaction(channel, step);
    return NULL;
}

static struct step *deliver(struct amqp_channel *channel, const struct amqp_command *command,
                            uint64_t tag, bool auto_ack)
{
    struct step *step = amqp_message_step(STEP_DELIVER, amqp_message_in(command));
    json_t *row = json_array_get(step->rows, 0);
    if (auto_ack) {
        amqp_note_settled(channel->shared, row);
        return step;
    }
    struct delivery delivery = {tag,         g_strdup(step->label), g_strdup(step->detail),
                                step->shape, json_copy(row),        false};
    g_queue_push_tail(&channel->unsettled, g_memdup2(&delivery, sizeof delivery));
    return step;
}

struct step *amqp_channel_receive(struct amqp_channel *channel, const struct amqp_command *command)
{
    if (command->method == AMQP_BASIC_CONSUME_OK_METHOD)
        note_consumer(channel, ((const amqp_basic_consume_ok_t *)command->fields)->consumer_tag);
    if (command->method == AMQP_BASIC_GET_OK_METHOD)
        return deliver(channel, command,
                       ((const amqp_basic_get_ok_t *)command->fields)->delivery_tag,
                       channel->asked_for_auto_ack);
    if (command->method != AMQP_BASIC_DELIVER_METHOD)
        return NULL;
    const amqp_basic_deliver_t *pushed = command->fields;
    g_autofree char *consumer = tag_text(pushed->consumer_tag);
    return deliver(channel, command, pushed->delivery_tag,
                   g_hash_table_contains(channel->auto_ackers, consumer));
}
