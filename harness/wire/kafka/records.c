#include "wire/kafka/records.h"

#include "wire/kafka/compression.h"

static const struct kafka_format batch_header = {
    .layout = "LeaderEpoch:4 Magic:1 Crc:4 Attributes:2 LastOffsetDelta:4 BaseTimestamp:8 "
              "MaxTimestamp:8 ProducerId:8 ProducerEpoch:2 BaseSequence:4 Count:4"};

enum { MAGIC = 2, CODEC_BITS = 0x07, TRANSACTIONAL = 0x10, CONTROL = 0x20 };
enum { SIZE_AT = 8, HEADER_AT = 12, CRC_AT = 17, CHECKED_FROM = 21 };

static bool read_zigzag(struct cursor *input, int64_t *number)
{
    uint64_t bits;
    if (!kafka_read_varint(input, &bits))
        return false;
    *number = (int64_t)(bits >> 1 ^ -(bits & 1));
    return true;
}

static bool read_sized(struct cursor *input, struct cursor *bytes)
{
    int64_t size;
    *bytes = (struct cursor){0};
    return read_zigzag(input, &size) && (size < 0 || cursor_take(input, (size_t)size, bytes));
}

static int64_t add_wrapping(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

bool kafka_record_open(struct kafka_record *record)
{
    record->headers = record->content;
    return read_sized(&record->headers, &record->key) &&
           read_sized(&record->headers, &record->value);
}

/* The record comes with its batch's offset and timestamp, and leaves with its own. */
static bool read_record(struct cursor *input, struct kafka_record *record)
{
    struct cursor bytes;
    int64_t later_ms, further;
    if (!read_sized(input, &bytes) || !cursor_take(&bytes, 1, NULL) ||
        !read_zigzag(&bytes, &later_ms) || !read_zigzag(&bytes, &further))
        return false;
    record->offset = add_wrapping(record->offset, further);
    record->timestamp_ms = add_wrapping(record->timestamp_ms, later_ms);
    record->content = bytes;
    return kafka_record_open(record);
}

/* An aborted transaction runs from its first offset to its producer's next marker. `markers` has
 * each producer's last one so far. */
static bool is_dropped(const json_t *header, int64_t offset, const json_t *aborted, json_t *markers)
{
    int64_t producer = kafka_number(header, "ProducerId"),
            attributes = kafka_number(header, "Attributes");
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT, producer);
    if (attributes & CONTROL) {
        json_object_set_new(markers, name, json_integer(offset));
        return true;
    }
    for (size_t i = 0; (attributes & TRANSACTIONAL) && i < json_array_size(aborted); i++) {
        int64_t first = kafka_number(json_array_get(aborted, i), "FirstOffset");
        if (kafka_number(json_array_get(aborted, i), "ProducerId") == producer && first <= offset &&
            (!json_object_get(markers, name) || kafka_number(markers, name) < first))
            return true;
    }
    return false;
}

static bool read_batch(struct cursor batch, int64_t offset, struct kafka_reading *reading,
                       json_t *markers)
{
    g_autoptr(json_t) header = kafka_decode(batch_header, &batch);
    if (kafka_number(header, "Magic") != MAGIC)
        return false;
    reading->next_offset = add_wrapping(offset, kafka_number(header, "LastOffsetDelta") + 1);
    if (is_dropped(header, offset, reading->aborted, markers))
        return true;
    g_autoptr(GString) plain = g_string_new("");
    if (!kafka_decompress(kafka_number(header, "Attributes") & CODEC_BITS, batch, plain))
        return false;
    struct cursor records = {plain->str, plain->len};
    for (int64_t left = kafka_number(header, "Count"); left > 0; left--) {
        struct kafka_record record = {.offset = offset,
                                      .timestamp_ms = kafka_number(header, "BaseTimestamp")};
        if (!read_record(&records, &record))
            return false;
        if (record.offset >= reading->from_offset)
            reading->visit(&record, reading->context);
    }
    return true;
}

/* A fetch may end in the middle of a batch, which the client then asks for again. */
bool kafka_read_records(struct cursor batches, struct kafka_reading *reading)
{
    g_autoptr(json_t) markers = json_object();
    bool understood = true;
    int64_t offset;
    uint64_t size;
    for (struct cursor batch; kafka_read_signed(&batches, 8, &offset) &&
                              cursor_number(&batches, 4, &size) &&
                              cursor_take(&batches, size, &batch);)
        understood &= read_batch(batch, offset, reading, markers);
    return understood;
}

json_t *kafka_record_headers(const struct kafka_record *record)
{
    json_t *headers = json_object();
    struct cursor rest = record->headers, name, value;
    int64_t count = 0;
    read_zigzag(&rest, &count);
    for (; count > 0 && read_sized(&rest, &name) && name.at && read_sized(&rest, &value); count--) {
        g_autoptr(json_t) text = json_text(name.at, name.size);
        json_object_set_new(headers, json_string_value(text),
                            value.at ? json_text(value.at, value.size) : json_null());
    }
    return headers;
}

static void write_sized(GString *output, const char *bytes, size_t size)
{
    kafka_write_varint(output, bytes ? 2 * size : 1);
    g_string_append_len(output, bytes, (gssize)size);
}

GString *kafka_record_content(const char *key, struct cursor value, json_t *headers)
{
    GString *content = g_string_new("");
    write_sized(content, key, key ? strlen(key) : 0);
    write_sized(content, value.at, value.size);
    kafka_write_varint(content, 2 * json_object_size(headers));
    const char *name;
    json_t *text;
    json_object_foreach (headers, name, text) {
        write_sized(content, name, strlen(name));
        write_sized(content, json_string_value(text), json_string_length(text));
    }
    return content;
}

static uint32_t crc32c(const char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint8_t)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0x82f63b78 & -(crc & 1));
    }
    return ~crc;
}

json_t *kafka_batch(struct cursor content, int64_t timestamp_ms)
{
    static const char no_attributes_or_deltas[3] = {0};
    g_autoptr(json_t) header =
        json_pack("{s:i, s:I, s:I, s:i, s:i, s:i, s:i}", "Magic", MAGIC, "BaseTimestamp",
                  (json_int_t)timestamp_ms, "MaxTimestamp", (json_int_t)timestamp_ms, "ProducerId",
                  -1, "ProducerEpoch", -1, "BaseSequence", -1, "Count", 1);
    g_autoptr(GString) batch = g_string_new("");
    kafka_write_number(batch, SIZE_AT, 0);
    kafka_write_number(batch, HEADER_AT - SIZE_AT, 0);
    kafka_encode(batch_header, header, batch);
    kafka_write_varint(batch, 2 * (sizeof no_attributes_or_deltas + content.size));
    g_string_append_len(batch, no_attributes_or_deltas, sizeof no_attributes_or_deltas);
    g_string_append_len(batch, content.at, (gssize)content.size);
    kafka_overwrite_number(batch->str + SIZE_AT, 4, (int64_t)batch->len - HEADER_AT);
    kafka_overwrite_number(batch->str + CRC_AT, 4,
                           crc32c(batch->str + CHECKED_FROM, batch->len - CHECKED_FROM));
    return json_stringn_nocheck(batch->str, batch->len);
}
