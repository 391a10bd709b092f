/* Users' text is never part of the syntax: participants are numbered, and all punctuation that
 * could mean something is written as an entity. */
#include "reports/mermaid.h"

#include <string.h>

/* Mermaid widens the diagram for long text, and refuses more than 50,000 characters in all. */
enum { TEXT_MAX_CHARS = 60, STROKES_MAX = 90 };

static void append_text(GString *markdown, const char *text)
{
    g_autofree char *shown = text_excerpt(text, strlen(text), TEXT_MAX_CHARS);
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c < 128 && (g_ascii_isalnum(*at) || strchr(" .,/-_()", *at)))
            g_string_append_c(markdown, *at);
        else
            g_string_append_printf(markdown, "#%u;", c);
    }
}

static guint place_of(const struct sequence *sequence, const struct lifeline *lifeline)
{
    guint place = 0;
    g_ptr_array_find(sequence->lifelines, lifeline, &place);
    return place;
}

static void append_stroke(GString *markdown, const struct sequence *sequence,
                          const struct stroke *stroke)
{
    /* Translucent, so that it suits a light page and a dark one. */
    bool red = stroke->kind == STROKE_FAULT || stroke->kind == STROKE_FINDING;
    bool tinted = red || stroke->mark == MARK_OFFENDING;
    if (tinted)
        g_string_append_printf(markdown, "  rect rgba(230, %d, 50, 0.2)\n", red ? 50 : 160);
    guint from = place_of(sequence, stroke->from), to = place_of(sequence, stroke->to);
    if (stroke->kind == STROKE_ARROW)
        g_string_append_printf(markdown, "  p%u%sp%u: ", from,
                               stroke->outcome == OUTCOME_ARRIVED ? "->>" : "--x", to);
    else if (stroke->from)
        g_string_append_printf(markdown, "  Note over p%u: ", from);
    else
        g_string_append_printf(markdown, "  Note over p0,p%u: ", sequence->lifelines->len - 1);

    const char *gap = stroke->kind == STROKE_FINDING ? ": " : " ";
    g_autofree char *words = g_strjoin(gap, stroke->verb, stroke->text, NULL);
    append_text(markdown, *g_strstrip(words) ? words : "-");
    if (stroke->outcome != OUTCOME_ARRIVED)
        g_string_append_printf(markdown, " (%s)", outcome_names[stroke->outcome]);
    if (stroke->mark != MARK_NONE)
        g_string_append_printf(markdown, " (%s)", mark_words[stroke->mark]);
    g_string_append(markdown, tinted ? "\n  end\n" : "\n");
}

void mermaid_append(GString *markdown, const struct sequence *sequence)
{
    g_string_append(markdown, "```mermaid\nsequenceDiagram\n");
    EACH (const struct lifeline, lifeline, sequence->lifelines) {
        g_string_append_printf(markdown, "  participant p%u as ", lifeline_index);
        append_text(markdown, lifeline->name);
        g_string_append_c(markdown, '\n');
    }
    EACH (const struct stroke, stroke, sequence->strokes) {
        if (stroke_index < STROKES_MAX || stroke_index + 1 == sequence->strokes->len)
            append_stroke(markdown, sequence, stroke);
        else if (stroke_index == STROKES_MAX)
            append_stroke(markdown, sequence,
                          &(struct stroke){STROKE_GAP, .verb = "", .text = "more in report.html"});
    }
    g_string_append(markdown, "```\n");
}
