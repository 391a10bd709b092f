/* The cases of an API's idempotency contract, and what each published contract asks in them. */
#pragma once

#include "model/common.h"

enum api_case {
    API_FIRST_REQUEST,
    API_LOST_ANSWER,
    API_FAILURE_BEFORE_COMMIT,
    API_TWINS,
    API_OTHER_CONTENT,
    API_SPELT_DIFFERENTLY,
    API_OTHER_CALLER,
    API_NO_KEY,
    API_EXPIRY,
    API_CASE_COUNT,
};

extern const char *const api_case_names[API_CASE_COUNT];

/* Breaking what is required fails; breaking what is advised warns. */
enum demand { DEMAND_NONE, DEMAND_ADVISED, DEMAND_REQUIRED };

enum profile_name { PROFILE_PRACTICE, PROFILE_IETF, PROFILE_STRIPE, PROFILE_COUNT };

struct profile {
    const char *required[API_CASE_COUNT]; /* In words, for the table. */
    bool quotes_keys;
    bool fixes_retention;  /* At 24 hours. The others leave it to each API. */
    bool saves_errors;     /* An error may be a key's result for good. */
    bool replays_verbatim; /* Status and body, with the header Idempotent-Replayed. */
    bool twin_may_conflict;
    int conflict_status; /* Advised for other content; 0 for any refusal. */
    int keyless_status;  /* Advised without a key; 0 if keys are optional. */
    bool every_member;   /* The fingerprint covers all of the body. */
    enum demand any_spelling, any_number_spelling, own_keys;
};

extern const char *const profile_names[PROFILE_COUNT];
extern const struct profile profiles[PROFILE_COUNT];
