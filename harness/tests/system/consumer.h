/* Command lines for the tests of `crashwindow consumer`. Their messages are in m.jsonl. */
#pragma once

#include "sandbox.h"

#define CONSUMER "consumer --jobs 1 --messages m.jsonl "

/* fixtures/handler.py, with these flaws. */
#define HANDLER(flaws)                                                                             \
    CONSUMER "--path /hook --schema $FIXTURES/handler.sql "                                        \
             "--run \"python3 $FIXTURES/handler.py " flaws "\" "
#define PAID "{\"id\": \"e1\", \"type\": \"paid\", \"account\": \"ada\", \"amount\": 100}\n"

/* The reference's consumer, or a flawed build of it. */
#define STREAM(program)                                                                            \
    CONSUMER "--topic plans --migrate '" program " admin migrate' --run '" program " consumer' "
#define PLAN(n)                                                                                    \
    "{\"id\": \"m" #n "\", \"aggregate\": \"sam\", \"sequence\": " #n ", \"payload\": {"           \
    "\"plan_id\": \"00000000-0000-0000-0000-00000000000" #n "\", \"student\": \"sam\", "           \
    "\"title\": \"Week " #n "\"}}\n"
