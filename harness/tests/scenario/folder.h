/* Each test works in a fresh folder, whose name has a space and an accent in it. */
#pragma once

#include "scenario/scenario.h"

#include <criterion/criterion.h>

#define FOLDER_NAME "my café"
#define FOLDER_SUITE(name) TestSuite(name, .init = folder_enter, .fini = folder_remove)

/* The least that loads, on one line. */
#define API "services: {api: {run: ./api, http: true}, worker: {run: ./worker}}\n"

void folder_enter(void);
void folder_remove(void);
void write_file(const char *path, const char *text);

/* Both save the text as s.yaml. The scenario lasts until the next load, or the end of the test. */
const struct scenario *load(const char *yaml);
void expect_refusal(const char *yaml, const char *part_of_message);

const struct entry *entry_at(const GPtrArray *entries, guint index);
void expect_pair(const GPtrArray *pairs, guint index, const char *name, const char *value);
