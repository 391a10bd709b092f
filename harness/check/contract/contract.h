/* Judges what an API did in the cases of an `idempotent` check, by its profile. No I/O. */
#pragma once

#include "check/check.h"
#include "scenario/idempotent.h"

/* What came of sending one request, or several with one key. */
struct response {
    const GPtrArray *tries;    /* struct answer */
    const struct answer *last; /* Never NULL. */
    int64_t rise;              /* Of the effect count. */
    bool unanswered;           /* The client was still retrying when recovery had had its time. */
};

/* The case being heard, and where its ruling goes. */
struct docket {
    const struct check_spec *check;
    const struct idempotent_spec *spec;
    const struct profile *profile;
    struct trial_result *result;
    enum api_case subject;
    const char *fault; /* The kind that struck during it, or NULL. */
    int64_t unit;      /* By how much one request raises the count. */
    int64_t horizon_us;
    bool hurried;   /* On real time, recovery could not be waited out. */
    bool maybe_old; /* The key may have expired meanwhile. */
};

/* docket.c. Each fills the subject's row: `observed` is its last column. */
void docket_pass(const struct docket *docket, const char *observed);
void docket_not_tried(const struct docket *docket, const char *why);
/* The rest return false. */
bool docket_doubt(const struct docket *docket, enum case_status status, const char *observed,
                  const char *format, ...) G_GNUC_PRINTF(4, 5);
bool docket_object(const struct docket *docket, enum demand demand, enum violation_kind kind,
                   const char *observed, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The clean run's, less what only cases without windows found: no other trial repeats that. */
enum verdict verdict_for_faults(const struct trial_result *clean);

/* "no answer, 409 x3, 201; 1 effect" */
char *response_text(const struct docket *docket, const struct response *response);
/* `422 {"title": ...}` */
char *answer_text(const struct answer *answer);
bool answer_succeeded(const struct answer *answer);
bool answer_refused(const struct answer *answer);        /* 4xx, but for a rate limit. */
bool response_accepted(const struct response *response); /* A success that took effect. */

/* replay.c. How `again` fails to repeat `first`, or NULL. */
char *replay_difference(const struct docket *docket, const struct answer *first,
                        const struct answer *again);
bool answer_is_marked_replayed(const struct answer *answer);

/* operation.c. All the tries of one operation, whatever struck them: one effect, and one answer.
 * `serving` says that the API still took new requests afterwards. True if nothing required broke.
 */
bool judge_operation(const struct docket *docket, const struct response *response, bool serving);

/* reuse.c. `first` is the answer that the key had got before. A `control` is the same request with
 * a new key, which tells a refusal of the key from one of the request. */
bool judge_replay(const struct docket *docket, const struct answer *first,
                  const struct response *again, const char *what);
bool judge_other_content(const struct docket *docket, const struct response *other,
                         const char *member, enum demand demand);
void judge_other_path(const struct docket *docket, const struct response *replayed);
bool judge_spelling(const struct docket *docket, const struct answer *first,
                    const struct response *again, enum spelling spelling);
bool judge_other_caller(const struct docket *docket, const struct response *other,
                        const struct response *control);
void judge_no_key(const struct docket *docket, const struct response *first,
                  const struct response *second, bool same_content);
void judge_expired(const struct docket *docket, const struct answer *first,
                   const struct response *again, const char *age, bool repeatable);
