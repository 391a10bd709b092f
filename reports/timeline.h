/* A timeline is events in aligned columns: who, did what, with what. */
#pragma once

#include "reports/page.h"
#include "reports/story.h"

/* The three columns, which diagrams use too. */
char *event_actor(const struct history_event *event);
const char *event_verb(const struct history_event *event);
char *event_words(const struct history_event *event);

/* "30s passes" or "44 more events"; NULL if the beat is any other event. */
char *beat_pause(const struct beat *beat);

/* What explains the trial's findings. */
void page_story(struct page *page, const struct trial_result *trial);

/* Every event, with its time. */
void page_timeline(struct page *page, const struct trial_result *trial);
