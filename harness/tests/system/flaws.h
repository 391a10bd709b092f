/* The six flaws that a kill alone exposes. */
#pragma once

/* The search must find `kind`, and its replay command must fail the same way each time. */
void expect_caught(const char *flaw, const char *kind, unsigned replays);

#define FLAW_TEST(suite, replays, name, flaw, kind)                                                \
    Test(suite, name)                                                                              \
    {                                                                                              \
        expect_caught(flaw, kind, replays);                                                        \
    }

#define FLAW_TESTS(suite, replays)                                                                 \
    FLAW_TEST(suite, replays, commit_then_publish_loses, "commit-then-publish", "lost")            \
    FLAW_TEST(suite, replays, publish_then_commit_invents, "publish-then-commit", "phantom")       \
    FLAW_TEST(suite, replays, mark_before_publish_loses, "mark-before-publish", "lost")            \
    FLAW_TEST(suite, replays, ack_before_commit_loses, "ack-before-commit", "lost")                \
    FLAW_TEST(suite, replays, no_inbox_repeats, "no-inbox", "duplicate-effect")                    \
    FLAW_TEST(suite, replays, no_key_repeats, "no-idempotency-key", "duplicate-effect")
