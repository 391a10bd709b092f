/* Loopback and Unix sockets. All are closed on exec; failures set errno and return -1. */
#pragma once

#include "model/common.h"

#include <sys/types.h>

/* Non-blocking, on 127.0.0.1. A `port` of 0 is replaced by the one that was chosen. */
int socket_listen_tcp(int *port);
int socket_listen_unix(const char *path, int type);

int socket_connect_unix(const char *path); /* Non-blocking. */
int socket_connect_tcp(int port);          /* Likewise, once it is connected. */
bool socket_accepts(int port);

/* The other end sees "connection reset". The descriptor stays open. */
void socket_reset(int fd);

/* A sender that waits for our acknowledgement, as Nagle's rule makes it, would look quiet with data
 * still unsent. Call this after reading. */
void socket_acknowledge(int fd);

/* The same for our own sending. */
void socket_send_at_once(int fd);

/* Whose is the other end of a loopback connection? False if it has been closed already. */
bool socket_peer_user(int fd, uid_t *user);

/* A port for a service to listen on, which no connection is given by chance and no other lane or
 * run picks while `*claim` stays open. */
int socket_claim_port(int *claim);
