/* Edits a lesson's file, as a learner would. */
#pragma once

/* Replaces what the first match of `pattern` covers; `.` matches line ends too. */
void edit(const char *file, const char *pattern, const char *replacement);

/* For edit(): the statements of a file's last function. */
#define BODY "(?<=\n\\{\n)(?!.*\n\\{\n).*(?=\n\\}\n)"

/* The first group of the first match in the last command's output, in which ^ starts any line. */
char *from_output(const char *pattern);
