/* Chooses the messages of a long file that stand for the others.
 *
 * A message's shape is the names of its top-level members, and the values of those that say what
 * kind of message it is. Each shape gives its first message, then those most like that one, which
 * are likely to touch the same rows. A chosen message brings along the earlier ones that introduced
 * its values, as a refund brings its charge. */
#include "scenario/loader.h"

#include "model/leaves.h"

#include <string.h>

enum {
    WHOLE_FILE_MAX = 10, /* Messages. */
    SHAPES_MAX = 100,
    CHOICES_MAX = 8, /* A member with more values than this is data, not a choice. */
    CHOICE_PICKS_MAX = 16,
    ANCESTORS_MAX = 3, /* Generations. */
};

struct profile {
    struct message_spec *message;
    GPtrArray *facts;  /* Interned `path=value`, of each string, boolean and id. */
    GPtrArray *values; /* Interned: the same without paths. */
    const char *shape;
};

struct survey {
    GStringChunk *texts;
    GRegex *kind_path, *id_path, *generated;
    GPtrArray *profiles;
    GHashTable *introducers; /* A value, to the first profile that has it. */
    GHashTable *facts;       /* The same for a fact. */
    GHashTable *choices;     /* A path, to a GPtrArray of the first profile with each value. */
    GTree *traits;           /* Of the message being read. */
    struct profile *profile;
};

static char *intern(struct survey *survey, char *text)
{
    char *interned = g_string_chunk_insert_const(survey->texts, text);
    g_free(text);
    return interned;
}

static void note_choice(struct survey *survey, const char *path, char *fact)
{
    if (!g_hash_table_add(survey->facts, fact))
        return;
    GPtrArray *firsts = g_hash_table_lookup(survey->choices, path);
    if (!firsts)
        g_hash_table_insert(survey->choices, intern(survey, g_strdup(path)),
                            firsts = g_ptr_array_new());
    g_ptr_array_add(firsts, survey->profile);
}

static void note_leaf(const char *path, const json_t *json, void *context)
{
    struct survey *survey = context;
    g_tree_insert(survey->traits, intern(survey, g_strndup(path, strcspn(path, "."))), NULL);
    bool is_id = json_is_integer(json) && g_regex_match(survey->id_path, path, 0, NULL);
    if (!json_is_string(json) && !json_is_boolean(json) && !is_id)
        return;
    char *value = intern(survey, leaf_text(json));
    char *fact = intern(survey, g_strconcat(path, "=", value, NULL));
    g_ptr_array_add(survey->profile->facts, fact);
    g_ptr_array_add(survey->profile->values, value);
    if (!g_hash_table_contains(survey->introducers, value))
        g_hash_table_insert(survey->introducers, value, survey->profile);
    if (is_id || g_regex_match(survey->generated, value, 0, NULL))
        return;
    if (g_regex_match(survey->kind_path, path, 0, NULL))
        g_tree_insert(survey->traits, fact, NULL);
    else if (!strpbrk(value, G_CSET_DIGITS))
        note_choice(survey, path, fact);
}

static gboolean append_trait(void *trait, void *, void *shape)
{
    g_string_append_printf(shape, "%s\n", (char *)trait);
    return false;
}

static void profile_free(void *data)
{
    struct profile *profile = data;
    g_ptr_array_unref(profile->facts);
    g_ptr_array_unref(profile->values);
    g_free(profile);
}

static void add_profile(struct survey *survey, struct message_spec *message)
{
    struct profile *profile = survey->profile = g_new(struct profile, 1);
    *profile = (struct profile){message, g_ptr_array_new(), g_ptr_array_new(), NULL};
    g_ptr_array_add(survey->profiles, profile);
    g_autoptr(GTree) traits = survey->traits = g_tree_new((GCompareFunc)strcmp);
    leaves_visit(message->text, note_leaf, survey);
    GString *shape = g_string_new("");
    g_tree_foreach(traits, append_trait, shape);
    profile->shape = intern(survey, g_string_free(shape, false));
    message->sampled = false;
}

static void choose(struct survey *survey, struct profile *profile, unsigned generations)
{
    profile->message->sampled = true;
    EACH (char, value, profile->values) {
        struct profile *introducer = g_hash_table_lookup(survey->introducers, value);
        /* A word that others happen to share is no reference to them. */
        if (generations > 0 && !introducer->message->sampled && strpbrk(value, G_CSET_DIGITS))
            choose(survey, introducer, generations - 1);
    }
}

static struct profile *most_like(const GPtrArray *group, GHashTable *facts)
{
    struct profile *best = NULL;
    unsigned most = 0;
    EACH (struct profile, profile, group) {
        unsigned shared = 1;
        EACH (char, fact, profile->facts)
            shared += g_hash_table_contains(facts, fact);
        if (!profile->message->sampled && shared > most) {
            best = profile;
            most = shared;
        }
    }
    return best;
}

static void choose_from_shape(struct survey *survey, const GPtrArray *group, unsigned count)
{
    struct profile *first = group->pdata[0], *next;
    g_autoptr(GHashTable) facts = g_hash_table_new(NULL, NULL);
    EACH (char, fact, first->facts)
        g_hash_table_add(facts, fact);
    choose(survey, first, ANCESTORS_MAX);
    while (--count > 0 && (next = most_like(group, facts)))
        choose(survey, next, ANCESTORS_MAX);
}

/* Returns the number of shapes. */
static unsigned choose_by_shape(struct survey *survey, unsigned per_shape)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_shape = g_hash_table_new(NULL, NULL);
    EACH (struct profile, profile, survey->profiles) {
        GPtrArray *group = g_hash_table_lookup(by_shape, profile->shape);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_shape, (char *)profile->shape, group);
        }
        g_ptr_array_add(group, profile);
    }
    for (guint i = 0; groups->len <= SHAPES_MAX && i < groups->len; i++)
        choose_from_shape(survey, groups->pdata[i], per_shape);
    return groups->len;
}

/* A member with few values, such as a currency, may pick a path through the handler. */
static void choose_by_choice(struct survey *survey)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) choices = g_hash_table_get_values(survey->choices);
    for (GList *choice = choices; choice; choice = choice->next)
        EACH (struct profile, profile, (GPtrArray *)choice->data)
            if (((GPtrArray *)choice->data)->len <= CHOICES_MAX)
                g_hash_table_add(firsts, profile);
    unsigned picks = 0;
    EACH (struct profile, profile, survey->profiles)
        if (!profile->message->sampled && g_hash_table_contains(firsts, profile) &&
            picks++ < CHOICE_PICKS_MAX)
            choose(survey, profile, ANCESTORS_MAX);
}

bool read_sample(struct loader *loader, const struct node *node, void *member)
{
    if (!g_str_equal(node->text, "all"))
        return read_count(loader, node, SHAPES_MAX, member);
    *(unsigned *)member = SAMPLE_ALL;
    return true;
}

bool sample_messages(struct loader *loader, const struct node *node, const GPtrArray *messages,
                     unsigned per_shape)
{
    if (per_shape == SAMPLE_ALL || messages->len <= WHOLE_FILE_MAX)
        return true;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    g_autoptr(GRegex) kind_path =
        g_regex_new("^([^.]*\\.)?[^.]*(type|kind|event|action|operation|topic|status)$|^op$",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) id_path = g_regex_new("(\\b|_)id$|Id$|ID$", 0, 0, NULL);
    g_autoptr(GRegex) generated = g_regex_new("(?<![vV])\\d", 0, 0, NULL);
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(profile_free);
    g_autoptr(GHashTable) introducers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) facts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) choices =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    struct survey survey = {texts,       kind_path, id_path, generated, profiles,
                            introducers, facts,     choices, NULL,      NULL};
    EACH (struct message_spec, message, messages)
        add_profile(&survey, message);
    unsigned shapes = choose_by_shape(&survey, per_shape);
    if (shapes > SHAPES_MAX)
        return LOADER_FAIL(loader, node,
                           "messages: the file has %u shapes of message, more than the limit of "
                           "%d; split it",
                           shapes, SHAPES_MAX);
    choose_by_choice(&survey);
    EACH (struct message_spec, message, messages)
        loader->scenario->sampled |= !message->sampled;
    return true;
}
