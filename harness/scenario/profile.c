/* docs/apis.md names the passage behind each value. */
#include "scenario/profile.h"

const char *const api_case_names[API_CASE_COUNT] = {
    "first-request", "lost-answer",   "failure-before-commit",
    "twins-at-once", "other-content", "spelt-differently",
    "other-caller",  "no-key",        "expiry",
};

const char *const profile_names[PROFILE_COUNT] = {"practice", "ietf", "stripe"};

const struct profile profiles[PROFILE_COUNT] = {
    [PROFILE_PRACTICE] =
        {
            .required =
                {
                    [API_FIRST_REQUEST] = "succeeds, with an effect",
                    [API_LOST_ANSWER] = "the stored answer, 1 effect",
                    [API_FAILURE_BEFORE_COMMIT] = "the retry completes, 1 effect",
                    [API_TWINS] = "one answer for both, 1 effect",
                    [API_OTHER_CONTENT] = "refused (409 advised), no effect",
                    [API_SPELT_DIFFERENTLY] = "the stored answer, no effect",
                    [API_OTHER_CALLER] = "its own answer and effect",
                    [API_NO_KEY] = "refused (400 advised), or done anew",
                    [API_EXPIRY] = "kept until then; may be done anew after",
                },
            .conflict_status = 409,
            .keyless_status = 400,
            .every_member = true,
            .any_spelling = DEMAND_REQUIRED,
            .any_number_spelling = DEMAND_ADVISED,
            .own_keys = DEMAND_REQUIRED,
        },
    [PROFILE_IETF] =
        {
            .required =
                {
                    [API_FIRST_REQUEST] = "succeeds, with an effect",
                    [API_LOST_ANSWER] = "the first result, at most 1 effect",
                    [API_FAILURE_BEFORE_COMMIT] = "completes, or repeats its error",
                    [API_TWINS] = "409 or the same answer, 1 effect",
                    [API_OTHER_CONTENT] = "refused (422 advised), no effect",
                    [API_SPELT_DIFFERENTLY] = "the stored answer or refused, no effect",
                    [API_OTHER_CALLER] = "its own answer and effect (advised)",
                    [API_NO_KEY] = "refused (400 advised), or done anew",
                    [API_EXPIRY] = "kept until then; may be done anew after",
                },
            .quotes_keys = true,
            .saves_errors = true,
            .twin_may_conflict = true,
            .conflict_status = 422,
            .keyless_status = 400,
            .own_keys = DEMAND_ADVISED,
        },
    [PROFILE_STRIPE] =
        {
            .required =
                {
                    [API_FIRST_REQUEST] = "succeeds, with an effect",
                    [API_LOST_ANSWER] = "same status and body, at most 1 effect",
                    [API_FAILURE_BEFORE_COMMIT] = "completes, or repeats its error",
                    [API_TWINS] = "409 or the same answer, 1 effect",
                    [API_OTHER_CONTENT] = "refused, no effect",
                    [API_SPELT_DIFFERENTLY] = "the stored answer, no effect",
                    [API_OTHER_CALLER] = "its own answer and effect",
                    [API_NO_KEY] = "done anew (advised), or refused",
                    [API_EXPIRY] = "kept until then; may be done anew after",
                },
            .fixes_retention = true,
            .saves_errors = true,
            .replays_verbatim = true,
            .twin_may_conflict = true,
            .every_member = true,
            .any_spelling = DEMAND_REQUIRED,
            .own_keys = DEMAND_REQUIRED,
        },
};
