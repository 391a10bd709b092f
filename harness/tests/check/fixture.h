/* What the tests of the checks share: one result per test, and rows written as text. */
#pragma once

#include "check/check.h"

#include <criterion/criterion.h>

extern struct trial_result *result;

void fixture_open(void);
void fixture_close(void);

/* JSON with single quotes for double ones. It lives until the end of the test. */
const json_t *json_of(const char *text);

/* "a b,x NULL" is the rows (a), (b, x) and (NULL). They live until the end of the test. */
const json_t *rows_of(const char *text);

/* Expects exactly these findings, each a line `kind: message`. */
void expect_findings(const char *lines);

const struct finding *first_finding(void);
