/* `crashwindow api` on the reference service or a flaw, and on fixtures/keyed_api.py. */
#pragma once

#include "sandbox.h"

#define PLANS(program)                                                                             \
    "api --jobs 1 --run '" program " api' --migrate \"$SCENARIOS/practice/setup.sh " program "\" " \
    "--path /plans --header 'Authorization: Bearer ada-token' "                                    \
    "--other-caller 'Authorization: Bearer ben-token' --effects 'SELECT count(*) FROM plans' "     \
    "--json '{\"student\": \"sam\", \"title\": \"Week 1\", \"revision\": 1, "                      \
    "\"exercises\": [{\"id\": \"scales\", \"minutes\": 10}]}' "

#define ORDERS(style, habits)                                                                      \
    "api --jobs 1 --run \"python3 $FIXTURES/keyed_api.py " style " " habits "\" "                  \
    "--schema \"$FIXTURES\"/keyed_api.sql --path /orders --profile " style                         \
    " --effects 'SELECT count(*) FROM orders' "
#define ORDER "--json '{\"currency\": \"eur\", \"ref\": \"o1\", \"amount\": 5}' "
#define BEN "--other-caller 'Authorization: ben' "

/* The budget is gone before the first fault, which leaves a correct API inconclusive. */
#define NO_FAULTS "--replicas 1 --budget 1ms "
