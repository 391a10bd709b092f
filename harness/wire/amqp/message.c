#include "wire/amqp/message.h"

/* librabbitmq reads nested tables by recursion. This is the broker's default size of a frame. */
enum { MAX_PROPERTIES_BYTES = 128 * 1024, MAX_DEPTH = 32 };

static json_t *text_of(amqp_bytes_t bytes)
{
    return json_text(bytes.len ? bytes.bytes : "", bytes.len);
}

static json_t *table_json(const amqp_table_t *table, unsigned depth);

static json_t *real_json(double number)
{
    json_t *finite = json_real(number);
    return finite ? finite : json_null();
}

static json_t *value_json(const amqp_field_value_t *field, unsigned depth)
{
    switch (depth < MAX_DEPTH ? field->kind : AMQP_FIELD_KIND_VOID) {
    case AMQP_FIELD_KIND_BOOLEAN:
        return json_boolean(field->value.boolean);
    case AMQP_FIELD_KIND_I8:
        return json_integer(field->value.i8);
    case AMQP_FIELD_KIND_U8:
        return json_integer(field->value.u8);
    case AMQP_FIELD_KIND_I16:
        return json_integer(field->value.i16);
    case AMQP_FIELD_KIND_U16:
        return json_integer(field->value.u16);
    case AMQP_FIELD_KIND_I32:
        return json_integer(field->value.i32);
    case AMQP_FIELD_KIND_U32:
        return json_integer(field->value.u32);
    case AMQP_FIELD_KIND_I64:
    case AMQP_FIELD_KIND_U64: /* RabbitMQ reads this one as signed. */
    case AMQP_FIELD_KIND_TIMESTAMP:
        return json_integer(field->value.i64);
    case AMQP_FIELD_KIND_F32:
        return real_json(field->value.f32);
    case AMQP_FIELD_KIND_F64:
        return real_json(field->value.f64);
    case AMQP_FIELD_KIND_DECIMAL: {
        double number = (int32_t)field->value.decimal.value, scale = 1;
        for (unsigned i = 0; i < field->value.decimal.decimals; i++)
            scale *= 10;
        return real_json(number / scale);
    }
    case AMQP_FIELD_KIND_UTF8:
    case AMQP_FIELD_KIND_BYTES:
        return text_of(field->value.bytes);
    case AMQP_FIELD_KIND_TABLE:
        return table_json(&field->value.table, depth + 1);
    case AMQP_FIELD_KIND_ARRAY: {
        json_t *array = json_array();
        for (int i = 0; i < field->value.array.num_entries; i++)
            json_array_append_new(array, value_json(&field->value.array.entries[i], depth + 1));
        return array;
    }
    default:
        return json_null();
    }
}

static json_t *table_json(const amqp_table_t *table, unsigned depth)
{
    json_t *object = json_object();
    for (int i = 0; i < table->num_entries; i++) {
        g_autoptr(json_t) name = text_of(table->entries[i].key);
        json_object_set_new(object, json_string_value(name),
                            value_json(&table->entries[i].value, depth));
    }
    return object;
}

amqp_basic_properties_t *amqp_properties_read(struct cursor encoded, amqp_pool_t *pool)
{
    void *properties;
    return encoded.size <= MAX_PROPERTIES_BYTES &&
                   amqp_decode_properties(AMQP_BASIC_CLASS, pool,
                                          (amqp_bytes_t){encoded.size, (void *)encoded.at},
                                          &properties) == AMQP_STATUS_OK
               ? properties
               : NULL;
}

char *amqp_id_of_body(struct cursor body)
{
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)body.at, body.size);
    return g_strdup_printf("%.8s-%.4s-8%.3s-8%.3s-%.12s", hash, hash + 8, hash + 12, hash + 15,
                           hash + 18);
}

static void add_properties(json_t *row, struct amqp_message message)
{
    amqp_pool_t pool;
    init_amqp_pool(&pool, 1024);
    const amqp_basic_properties_t *properties = amqp_properties_read(message.properties, &pool);
    amqp_flags_t present = properties ? properties->_flags : 0;
    g_autofree char *hash =
        present & AMQP_BASIC_MESSAGE_ID_FLAG ? NULL : amqp_id_of_body(message.body);
    json_object_set_new(row, "id", hash ? json_string(hash) : text_of(properties->message_id));
    if (!hash)
        json_object_set_new(row, ROW_NAMED_BY_SENDER, json_true());
    if (present & AMQP_BASIC_HEADERS_FLAG)
        json_object_set_new(row, "headers", table_json(&properties->headers, 0));
    if (present & AMQP_BASIC_EXPIRATION_FLAG)
        json_object_set_new(row, "expiration", text_of(properties->expiration));
    json_object_set_new(row, "properties", ledger_bytes(message.properties));
    empty_amqp_pool(&pool);
}

struct amqp_message amqp_message_in(const struct amqp_command *command)
{
    const amqp_basic_publish_t *publish = command->fields;
    const amqp_basic_deliver_t *deliver = command->fields;
    const amqp_basic_get_ok_t *got = command->fields;
    struct cursor body = {command->body->str, command->body->len};
    if (command->method == AMQP_BASIC_PUBLISH_METHOD)
        return (struct amqp_message){publish->exchange, publish->routing_key, command->properties,
                                     body};
    if (command->method == AMQP_BASIC_DELIVER_METHOD)
        return (struct amqp_message){deliver->exchange, deliver->routing_key, command->properties,
                                     body};
    return (struct amqp_message){got->exchange, got->routing_key, command->properties, body};
}

/* The broker makes up the rest of these names. */
static const char *label_of(const char *topic)
{
    static const char *const prefixes[] = {"amq.gen-", "amq.rabbitmq.reply-to"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(topic, prefixes[i]))
            return prefixes[i];
    return topic;
}

struct step *amqp_message_step(enum step_kind kind, struct amqp_message message)
{
    json_t *topic = text_of(message.key.len ? message.key : message.exchange);
    struct step *step = step_new(kind, label_of(json_string_value(topic)), "");
    json_t *row = step_add_row(step, message.body, message.body);
    json_object_set_new(row, "topic", topic);
    json_object_set_new(row, "exchange", text_of(message.exchange));
    json_object_set_new(row, "key", text_of(message.key));
    add_properties(row, message);
    return step;
}

/* A retry publishes a message anew, under its id, before it acknowledges the copy that it got. */
static char *name_of_copy(const json_t *row)
{
    return g_strjoin("\n", json_string_value(json_object_get(row, "id")),
                     json_string_value(json_object_get(row, "exchange")),
                     json_string_value(json_object_get(row, "key")), NULL);
}

void amqp_note_published(struct amqp_shared *shared, const json_t *row)
{
    const char *expiration = json_string_value(json_object_get(row, "expiration"));
    guint64 life_ms;
    if (!expiration || !g_ascii_string_to_unsigned(expiration, 10, 1, G_MAXUINT32, &life_ms, NULL))
        return;
    int64_t end_us = g_get_monotonic_time() + (int64_t)life_ms * MILLISECOND_US;
    g_hash_table_insert(shared->expiries, name_of_copy(row), g_memdup2(&end_us, sizeof end_us));
}

void amqp_note_settled(struct amqp_shared *shared, const json_t *row)
{
    g_autofree char *name = name_of_copy(row);
    g_hash_table_remove(shared->expiries, name);
}
