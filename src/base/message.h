/* A message is one event on its way from the outbox to a consumer. It borrows its strings. */
#pragma once

struct message {
    const char *id;        /* The same on every attempt. */
    const char *aggregate; /* What order is kept within: here, the student. */
    const char *sequence;  /* 1, 2, 3... within the aggregate, without gaps. */
    const char *payload;   /* JSON. */
};
