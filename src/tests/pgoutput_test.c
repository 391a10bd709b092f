#include "relay/pgoutput.h"

#include <criterion/criterion.h>

#define ZERO "\0\0\0\0\0\0\0\0"
#define CHANGE "w" ZERO ZERO ZERO

static const char insert[] = CHANGE "I\0\0\0\1N\0\3"
                                    "t\0\0\0\3sam"
                                    "n"
                                    "t\0\0\0\2{}";

Test(pgoutput, an_insert_gives_its_columns)
{
    struct frame frame;
    cr_assert(pgoutput_decode(insert, sizeof insert - 1, &frame) && frame.kind == FRAME_INSERT);
    g_auto(GStrv) columns = frame.columns;
    cr_expect(g_strv_equal((const char **)columns, (const char *[]){"sam", "", "{}", NULL}));
}

Test(pgoutput, a_frame_cut_at_any_byte_is_malformed)
{
    for (size_t size = 0; size < sizeof insert - 1; size++) {
        g_autofree char *cut = g_memdup2(insert, size);
        struct frame frame;
        cr_expect(!pgoutput_decode(cut, size, &frame) && !frame.columns, "%zu bytes", size);
    }
}

/* Confirming its start would bring the transaction back after every restart. */
Test(pgoutput, a_commit_gives_the_position_of_its_end)
{
    const char commit[] = CHANGE "C\0"
                                 "\0\0\0\1\0\0\0\x10"
                                 "\0\0\0\1\0\0\0\x40" ZERO;
    struct frame frame;
    cr_assert(pgoutput_decode(commit, sizeof commit - 1, &frame) && frame.kind == FRAME_COMMIT);
    cr_expect(frame.position == 0x100000040);
}
