/* The four ways in which the records of a batch can be compressed. */
#pragma once

#include "model/common.h"
#include "wire/cursor.h"

enum kafka_codec { KAFKA_PLAIN, KAFKA_GZIP, KAFKA_SNAPPY, KAFKA_LZ4, KAFKA_ZSTD };

/* Appends to `output`. False if the codec is unknown, or the bytes are damaged or come to more
 * than 256 MiB. */
bool kafka_decompress(unsigned codec, struct cursor input, GString *output);
