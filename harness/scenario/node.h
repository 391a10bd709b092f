/* A node is a YAML value that knows where it was written. Aliases and merge keys are already
 * resolved, keys are unique scalars, and a tree is bounded in depth and in expanded size. */
#pragma once

#include "model/common.h"

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAPPING };

typedef struct node {
    enum node_kind kind;
    const char *file;
    int line;         /* A collection or an empty value under a key has that key's line. */
    char *text;       /* Of a scalar; else "". */
    bool plain;       /* Not quoted, so it may be a null, a boolean or a number. */
    GPtrArray *keys;  /* struct node; of a mapping, in the order written. */
    GPtrArray *items; /* struct node: a list's items, or the value of each key. */
    size_t weight;    /* About its size in bytes with every alias written out. */
    unsigned height;
} Node;

/* Nodes are counted references, since aliases share them. `file` is borrowed. */
struct node *node_new(enum node_kind kind, const char *file, int line, const char *text);
struct node *node_ref(struct node *node);
void node_unref(struct node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_unref)

/* The value of a key, or NULL. */
const struct node *node_get(const struct node *mapping, const char *key);

/* These follow the YAML 1.2 core schema. */
bool node_is_null(const struct node *node);
bool node_is_boolean(const struct node *node, bool *value);

/* Sets an error that starts with the node's `FILE:LINE: `. */
void node_set_error(const struct node *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define NODE_FAIL(node, error, ...) (node_set_error(node, error, __VA_ARGS__), false)

/* Reads one document, whose first line is `first_line` of `file`. An empty one is a null. */
enum syntax { SYNTAX_YAML, SYNTAX_JSON };
struct node *node_parse(const char *text, enum syntax syntax, const char *file, int first_line,
                        GError **error);

/* Compact JSON, with members in the order and numbers in the precision written. */
char *node_to_json(const struct node *node, GError **error);
