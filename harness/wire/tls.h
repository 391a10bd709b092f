/* TLS for clients that insist on it. The proxy ends it, with a certificate that it has just made,
 * because it has to read what is inside. No I/O: bytes come and go through buffers. */
#pragma once

#include "model/common.h"
#include "wire/cursor.h"

#include <event2/buffer.h>

struct tls_identity;

/* Writes the certificate, which is valid for loopback, to `path`. The key never leaves memory. */
struct tls_identity *tls_identity_new(const char *path, GError **error);
void tls_identity_free(struct tls_identity *identity);

struct tls;

struct tls *tls_new(const struct tls_identity *identity);
void tls_free(struct tls *tls);

/* False once the other side has closed the session, or broken it. */
bool tls_decrypt(struct tls *tls, struct cursor received, struct evbuffer *plain);

/* Also gives what the handshake has to send. */
void tls_encrypt(struct tls *tls, struct evbuffer *plain, struct evbuffer *to_send);
