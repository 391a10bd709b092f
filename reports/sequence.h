/* A sequence is a story laid out for a sequence diagram: who takes part, and one stroke for each
 * beat. report.html and summary.md both draw it. All of its text is clean, on one line. */
#pragma once

#include "model/result.h"

enum lifeline_role { LIFELINE_CLIENT, LIFELINE_SERVICE, LIFELINE_SERVER, LIFELINE_SINK };

struct lifeline {
    char *name;
    enum lifeline_role role;
};

enum stroke_kind {
    STROKE_ARROW,
    STROKE_NOTE, /* On one lifeline, as are the next two. */
    STROKE_FAULT,
    STROKE_RESTART,
    STROKE_TIME, /* Across all of them, as are the next two. */
    STROKE_GAP,
    STROKE_FINDING,
    STROKE_KIND_COUNT,
};

enum mark {
    MARK_NONE,
    MARK_AGAIN,
    MARK_OFFENDING,
    MARK_WINDOW,  /* In the clean run: the other trial's fault strikes here. */
    MARK_MISSING, /* In the clean run: the other trial never got this far. */
    MARK_COUNT,
};

extern const char *const stroke_kind_names[STROKE_KIND_COUNT];
extern const char *const mark_words[MARK_COUNT];

struct stroke {
    enum stroke_kind kind;
    const struct lifeline *from, *to; /* The same, but for an arrow; NULL across all. */
    char *verb, *text;
    enum outcome outcome;
    enum mark mark;
};

typedef struct sequence {
    GPtrArray *lifelines; /* struct lifeline, from left to right. Never empty. */
    GPtrArray *strokes;   /* struct stroke */
} Sequence;

/* A trial that is no violation's. */
struct sequence *sequence_of(const struct history *history, const char *schedule);

/* With its offending step, and closing with its finding. `clean` may be NULL. */
struct sequence *sequence_of_violation(const struct violation *violation,
                                       const struct trial_result *clean);

/* The clean run, marked with how the violation's trial differs from it. */
struct sequence *sequence_beside(const struct trial_result *clean,
                                 const struct violation *violation);

void sequence_free(struct sequence *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sequence, sequence_free)
