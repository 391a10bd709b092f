#include "wire/tls.h"

#include "wire/decoder.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

/* The services' clock may be years ahead. */
enum { DAY_SECONDS = 24 * 60 * 60, VALID_DAYS = 36500, RECORD_BYTES = 16 * 1024 };

static X509 *self_signed(EVP_PKEY *key)
{
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"127.0.0.1", -1, -1,
                               0);
    X509_set_issuer_name(certificate, name);
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -DAY_SECONDS);
    X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS, 0, NULL);
    X509_set_pubkey(certificate, key);
    X509_EXTENSION *hosts =
        X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:127.0.0.1,DNS:localhost");
    X509_add_ext(certificate, hosts, -1);
    X509_EXTENSION_free(hosts);
    X509_sign(certificate, key, EVP_sha256());
    return certificate;
}

/* A PostgreSQL client that begins with TLS, without asking first, insists on this name. */
static int choose_protocol(SSL *, const unsigned char **chosen, unsigned char *chosen_size,
                           const unsigned char *offered, unsigned offered_size, void *)
{
    static const unsigned char ours[] = "\12postgresql";
    return SSL_select_next_proto((unsigned char **)chosen, chosen_size, ours, sizeof ours - 1,
                                 offered, offered_size) == OPENSSL_NPN_NEGOTIATED
               ? SSL_TLSEXT_ERR_OK
               : SSL_TLSEXT_ERR_NOACK;
}

struct tls_identity *tls_identity_new(const char *path, GError **error)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = self_signed(key);
    BIO *file = BIO_new_file(path, "w");
    if (!context || !file || !SSL_CTX_use_certificate(context, certificate) ||
        !SSL_CTX_use_PrivateKey(context, key) || !PEM_write_bio_X509(file, certificate) ||
        BIO_flush(file) != 1) {
        (void)FAIL(error, "cannot make the certificate %s: %s", path,
                   ERR_error_string(ERR_get_error(), NULL));
        g_clear_pointer(&context, SSL_CTX_free);
    } else {
        SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
        SSL_CTX_set_num_tickets(context, 0);
        SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    }
    BIO_free(file);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return (struct tls_identity *)context;
}

void tls_identity_free(struct tls_identity *identity)
{
    SSL_CTX_free((SSL_CTX *)identity);
}

struct tls *tls_new(const struct tls_identity *identity)
{
    SSL *session = SSL_new((SSL_CTX *)identity);
    SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(session);
    return (struct tls *)session;
}

void tls_free(struct tls *tls)
{
    SSL_free((SSL *)tls);
}

bool tls_decrypt(struct tls *tls, struct cursor received, struct evbuffer *plain)
{
    SSL *session = (SSL *)tls;
    BIO_write(SSL_get_rbio(session), received.at, (int)received.size);
    char bytes[RECORD_BYTES];
    int size;
    ERR_clear_error();
    while ((size = SSL_read(session, bytes, sizeof bytes)) > 0)
        evbuffer_add(plain, bytes, (size_t)size);
    return SSL_get_error(session, size) == SSL_ERROR_WANT_READ;
}

void tls_encrypt(struct tls *tls, struct evbuffer *plain, struct evbuffer *to_send)
{
    SSL *session = (SSL *)tls;
    for (struct cursor record; (record = buffer_peek(plain, RECORD_BYTES)).size > 0;) {
        SSL_write(session, record.at,
                  (int)record.size); /* Memory takes it whole, or the session is over. */
        evbuffer_drain(plain, record.size);
    }
    char bytes[RECORD_BYTES];
    for (int size; (size = BIO_read(SSL_get_wbio(session), bytes, sizeof bytes)) > 0;)
        evbuffer_add(to_send, bytes, (size_t)size);
}
