#include "wire/kafka/compression.h"
#include "wire/kafka/records.h"

#include <criterion/criterion.h>
#define ZLIB_CONST
#include <lz4frame.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

enum { JAVA_SNAPPY = 8 | KAFKA_SNAPPY, ROOM_BYTES = 1 << 20, LONG_VALUE_BYTES = 200000 };
enum { SIZE_AT = 8, MAGIC_AT = 16, ATTRIBUTES_AT = 21, PRODUCER_AT = 43, HEADER_BYTES = 61 };
enum { TRANSACTIONAL = 0x10, MARKER = 0x30 };

static size_t gzip(struct cursor plain, char *packed)
{
    z_stream stream = {.next_in = (const Bytef *)plain.at,
                       .avail_in = (uInt)plain.size,
                       .next_out = (Bytef *)packed,
                       .avail_out = ROOM_BYTES};
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

static void compress_into(GString *batch, unsigned codec, struct cursor plain)
{
    static char packed[ROOM_BYTES];
    size_t size = sizeof packed;
    if (codec == JAVA_SNAPPY) {
        g_string_append_len(batch, "\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16);
        for (struct cursor block;
             plain.size && cursor_take(&plain, MIN(plain.size, 32768), &block);) {
            size = sizeof packed;
            snappy_compress(block.at, block.size, packed, &size);
            kafka_write_number(batch, 4, (int64_t)size);
            g_string_append_len(batch, packed, (gssize)size);
        }
        return;
    }
    if (codec == KAFKA_GZIP)
        size = gzip(plain, packed);
    else if (codec == KAFKA_SNAPPY)
        snappy_compress(plain.at, plain.size, packed, &size);
    else if (codec == KAFKA_LZ4)
        size = LZ4F_compressFrame(packed, size, plain.at, plain.size, NULL);
    else if (codec == KAFKA_ZSTD)
        size = ZSTD_compress(packed, size, plain.at, plain.size, 1);
    g_string_append_len(batch, codec ? packed : plain.at, (gssize)(codec ? size : plain.size));
}

static void add_batch(GString *batches, int64_t offset, const char *value, unsigned codec,
                      unsigned flags, int64_t producer)
{
    g_autoptr(json_t) headers = json_pack("{s:s}", "trace", "7");
    g_autoptr(GString) content =
        kafka_record_content("key", (struct cursor){value, strlen(value)}, headers);
    g_autoptr(json_t) plain = kafka_batch((struct cursor){content->str, content->len}, 0);
    g_autoptr(GString) batch = g_string_new_len(json_string_value(plain), HEADER_BYTES);
    compress_into(batch, codec,
                  (struct cursor){json_string_value(plain) + HEADER_BYTES,
                                  json_string_length(plain) - HEADER_BYTES});
    kafka_overwrite_number(batch->str, 8, offset);
    kafka_overwrite_number(batch->str + SIZE_AT, 4, (int64_t)batch->len - SIZE_AT - 4);
    kafka_overwrite_number(batch->str + ATTRIBUTES_AT, 2, (codec & 7) | flags);
    kafka_overwrite_number(batch->str + PRODUCER_AT, 8, producer);
    g_string_append_len(batches, batch->str, (gssize)batch->len);
}

static void add_value(const struct kafka_record *record, void *values)
{
    g_autoptr(json_t) headers = kafka_record_headers(record);
    cr_expect_str_eq(kafka_text(headers, "trace"), "7");
    cr_expect_eq(record->key.size, strlen("key"));
    g_string_append_len(values, record->value.at, (gssize)record->value.size);
}

/* NULL if they are not understood. */
static char *values_in(const GString *batches, const json_t *aborted)
{
    GString *values = g_string_new("");
    return g_string_free(values, !kafka_read_records((struct cursor){batches->str, batches->len},
                                                     &(struct kafka_reading){
                                                         .aborted = aborted, add_value, values}));
}

static const unsigned codecs[] = {KAFKA_PLAIN, KAFKA_GZIP, KAFKA_SNAPPY,
                                  JAVA_SNAPPY, KAFKA_LZ4,  KAFKA_ZSTD};

Test(kafka_records, each_codec_gives_short_and_long_values_back)
{
    g_autofree char *long_value = g_strnfill(LONG_VALUE_BYTES, 'x');
    g_autofree char *both = g_strconcat("short", long_value, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        g_autoptr(GString) batches = g_string_new("");
        add_batch(batches, 0, "short", codecs[i], 0, -1);
        add_batch(batches, 1, long_value, codecs[i], 0, -1);
        g_autofree char *values = values_in(batches, NULL);
        cr_expect(g_strcmp0(values, both) == 0, "codec %u", codecs[i]);
    }
}

Test(kafka_records, a_batch_whose_inside_is_cut_short_is_not_understood)
{
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        g_autoptr(GString) batch = g_string_new("");
        add_batch(batch, 0, "value", codecs[i], 0, -1);
        while (g_string_truncate(batch, batch->len - 1)->len >= SIZE_AT + 4) {
            kafka_overwrite_number(batch->str + SIZE_AT, 4, (int64_t)batch->len - SIZE_AT - 4);
            cr_assert_null(values_in(batch, NULL), "codec %u, %zu bytes", codecs[i], batch->len);
        }
    }
}

Test(kafka_records, nor_is_an_old_format_or_an_unknown_codec)
{
    g_autoptr(GString) batch = g_string_new("");
    add_batch(batch, 0, "value", KAFKA_PLAIN, 5, -1);
    cr_expect_null(values_in(batch, NULL));
    batch->str[ATTRIBUTES_AT + 1] = 0;
    batch->str[MAGIC_AT] = 1;
    cr_expect_null(values_in(batch, NULL));
}

Test(kafka_records, a_fetch_may_end_in_the_middle_of_a_batch)
{
    g_autoptr(GString) batches = g_string_new("");
    add_batch(batches, 0, "a", KAFKA_PLAIN, 0, -1);
    add_batch(batches, 1, "b", KAFKA_PLAIN, 0, -1);
    g_autofree char *values = values_in(g_string_truncate(batches, batches->len - 1), NULL);
    cr_expect_str_eq(values, "a");
}

Test(kafka_records, markers_and_aborted_transactions_are_no_messages)
{
    g_autoptr(GString) batches = g_string_new("");
    add_batch(batches, 0, "a", KAFKA_PLAIN, TRANSACTIONAL, 7);
    add_batch(batches, 1, "commit", KAFKA_PLAIN, MARKER, 7);
    add_batch(batches, 2, "aborted", KAFKA_PLAIN, TRANSACTIONAL, 7);
    add_batch(batches, 3, "b", KAFKA_PLAIN, TRANSACTIONAL, 8);
    add_batch(batches, 4, "abort", KAFKA_PLAIN, MARKER, 7);
    add_batch(batches, 5, "c", KAFKA_PLAIN, TRANSACTIONAL, 7);
    g_autoptr(json_t) aborted = json_pack("[{s:i, s:i}]", "ProducerId", 7, "FirstOffset", 2);
    g_autofree char *values = values_in(batches, aborted);
    cr_expect_str_eq(values, "abc");
}
