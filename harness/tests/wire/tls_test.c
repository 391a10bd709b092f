#include "wire/decoder.h"
#include "wire/tls.h"

#include <criterion/criterion.h>
#include <openssl/ssl.h>

/* What the proxy picks from a client's ALPN list, or "". */
static char *agreed_protocol(const char *offered)
{
    struct tls_identity *identity = tls_identity_new("/dev/null", NULL);
    struct tls *proxy = tls_new(identity);
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *client = SSL_new(context);
    SSL_set_alpn_protos(client, (const unsigned char *)offered, (unsigned)strlen(offered));
    SSL_set_bio(client, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    struct evbuffer *plain = evbuffer_new(), *answer = evbuffer_new();

    SSL_connect(client);
    char *hello;
    long hello_size = BIO_get_mem_data(SSL_get_wbio(client), &hello);
    cr_assert(tls_decrypt(proxy, (struct cursor){hello, (size_t)hello_size}, plain));
    tls_encrypt(proxy, plain, answer);
    struct cursor bytes = buffer_peek(answer, SIZE_MAX);
    BIO_write(SSL_get_rbio(client), bytes.at, (int)bytes.size);
    cr_assert_eq(SSL_connect(client), 1);

    const unsigned char *name;
    unsigned size;
    SSL_get0_alpn_selected(client, &name, &size);
    char *agreed = g_strndup(size ? (const char *)name : "", size);
    evbuffer_free(plain);
    evbuffer_free(answer);
    SSL_free(client);
    SSL_CTX_free(context);
    tls_free(proxy);
    tls_identity_free(identity);
    return agreed;
}

Test(tls, a_direct_postgres_client_gets_its_protocol_and_others_do_without)
{
    g_autofree char *postgres = agreed_protocol("\2h2\12postgresql");
    g_autofree char *other = agreed_protocol("\4amqp");
    cr_expect_str_eq(postgres, "postgresql");
    cr_expect_str_eq(other, "");
}
