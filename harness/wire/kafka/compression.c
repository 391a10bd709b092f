#include "wire/kafka/compression.h"

#define ZLIB_CONST
#include <lz4frame.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

enum { CHUNK_BYTES = 64 * 1024, MAX_BYTES = 256 * 1024 * 1024 };

static bool keep(GString *output, const char *chunk, size_t size)
{
    g_string_append_len(output, chunk, (gssize)size);
    return output->len <= MAX_BYTES;
}

static bool from_gzip(struct cursor input, GString *output)
{
    enum { GZIP_WRAPPER = 16 };
    char chunk[CHUNK_BYTES];
    z_stream stream = {.next_in = (const Bytef *)input.at, .avail_in = (uInt)input.size};
    int status = inflateInit2(&stream, GZIP_WRAPPER + MAX_WBITS);
    while (status == Z_OK) {
        stream.next_out = (Bytef *)chunk;
        stream.avail_out = sizeof chunk;
        status = inflate(&stream, Z_NO_FLUSH);
        if (!keep(output, chunk, sizeof chunk - stream.avail_out))
            status = Z_MEM_ERROR;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.avail_in == 0;
}

static bool from_snappy_block(struct cursor block, GString *output)
{
    size_t size, start = output->len;
    if (snappy_uncompressed_length(block.at, block.size, &size) != SNAPPY_OK ||
        size > MAX_BYTES - start)
        return false;
    g_string_set_size(output, start + size);
    return snappy_uncompress(block.at, block.size, output->str + start, &size) == SNAPPY_OK;
}

/* Java's library puts a header and sizes around its blocks. Other clients send one bare block. */
static bool from_snappy(struct cursor input, GString *output)
{
    static const char java_magic[] = "\x82SNAPPY";
    enum { JAVA_HEADER_BYTES = 16 };
    if (input.size < JAVA_HEADER_BYTES || memcmp(input.at, java_magic, sizeof java_magic) != 0)
        return from_snappy_block(input, output);
    cursor_take(&input, JAVA_HEADER_BYTES, NULL);
    uint64_t size;
    for (struct cursor block; input.size > 0;)
        if (!cursor_number(&input, 4, &size) || !cursor_take(&input, size, &block) ||
            !from_snappy_block(block, output))
            return false;
    return true;
}

static bool from_lz4(struct cursor input, GString *output)
{
    char chunk[CHUNK_BYTES];
    LZ4F_dctx *context = NULL;
    size_t wanted = LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
    for (bool going = !LZ4F_isError(wanted); going;) {
        size_t made = sizeof chunk, used = input.size;
        wanted = LZ4F_decompress(context, chunk, &made, input.at, &used, NULL);
        going = !LZ4F_isError(wanted) && made + used > 0 && cursor_take(&input, used, NULL) &&
                keep(output, chunk, made) && (wanted > 0 || input.size > 0);
    }
    LZ4F_freeDecompressionContext(context);
    return wanted == 0 && input.size == 0;
}

static bool from_zstd(struct cursor input, GString *output)
{
    char chunk[CHUNK_BYTES];
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer in = {input.at, input.size, 0};
    size_t wanted = 1;
    for (bool going = context != NULL; going;) {
        ZSTD_outBuffer out = {chunk, sizeof chunk, 0};
        wanted = ZSTD_decompressStream(context, &out, &in);
        going = !ZSTD_isError(wanted) && keep(output, chunk, out.pos) &&
                (in.pos < in.size || (wanted > 0 && out.pos == out.size));
    }
    ZSTD_freeDCtx(context);
    return wanted == 0 && in.pos == in.size;
}

static bool from_plain(struct cursor input, GString *output)
{
    return keep(output, input.at, input.size);
}

bool kafka_decompress(unsigned codec, struct cursor input, GString *output)
{
    static bool (*const codecs[])(struct cursor, GString *) = {[KAFKA_PLAIN] = from_plain,
                                                               [KAFKA_GZIP] = from_gzip,
                                                               [KAFKA_SNAPPY] = from_snappy,
                                                               [KAFKA_LZ4] = from_lz4,
                                                               [KAFKA_ZSTD] = from_zstd};
    return codec < G_N_ELEMENTS(codecs) && codecs[codec](input, output);
}
