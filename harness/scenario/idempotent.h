/* An `idempotent` check: one sample request, from which the requests of all its cases are made. */
#pragma once

#include "scenario/content.h"
#include "scenario/profile.h"

struct idempotent_spec {
    struct request_spec request; /* Without the key's header. */
    struct content content;
    char *effects;
    enum profile_name profile;
    char *header;
    char *key_member;             /* If set, the key is there in the body, and not in the header. */
    char *key;                    /* Each operation's key is counted up from this one. */
    GPtrArray *other_caller;      /* struct pair: headers that replace the sample's. */
    struct content other_content; /* Its text is NULL unless the scenario gives one. */
    char *other_path;             /* The sample's, with a number in it counted up; or NULL. */
    member_set unique;
    int64_t retention_us;
    bool retention_known; /* If not, `retention_us` is a guess that the API need not keep. */
    unsigned skipped;     /* A bit for each enum api_case. */
    bool strict;
    bool has_credentials;
};

/* How one request differs from the sample. */
struct variation {
    unsigned key; /* From 1; with 0 it has none. */
    struct rewrite rewrite;
    bool other_content; /* The body is the scenario's `other_content`. */
    bool other_path;
    bool other_caller;
};

/* It borrows from the check, and is freed with derived_entry_free(). */
struct entry *derived_entry_new(const struct check_spec *check, const char *name,
                                struct variation variation);
void derived_entry_free(struct entry *entry);
