/* A client of the rig's API. It asserts nothing, so any thread may use it. */
#pragma once

#include <glib.h>

#define PLAN(title, revision)                                                                      \
    "{\"student\":\"sam\",\"title\":\"" title "\",\"revision\":" #revision                         \
    ",\"exercises\":[{\"id\":\"scales\",\"minutes\":10}]}"

/* The strings last for the test, and equal ones have equal addresses. */
struct answer {
    long status; /* 0 if none came. */
    const char *content_type;
    const char *body;
};

/* Each of `token`, `key` and `body` is left out if NULL. With no body the method is GET. */
struct answer client_send(const char *path, const char *token, const char *key, const char *body);
/* POST /plans as the teacher ada. */
struct answer client_save(const char *key, const char *body);
