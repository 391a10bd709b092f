#include "trial/state.h"

struct item {
    enum timing timing;
    int64_t at_us;
    action act;
    void *subject;
};

/* Those that are due at once keep their order, and come before any timer that real time has run
 * into meanwhile. */
void agenda_add(struct trial *trial, enum timing timing, int64_t delay_us, action act,
                void *subject)
{
    struct item item = {timing, delay_us > 0 ? trial_now_us(trial) + delay_us : 0, act, subject};
    GList *earlier = trial->agenda.tail;
    while (earlier && ((struct item *)earlier->data)->at_us > item.at_us)
        earlier = earlier->prev;
    g_queue_insert_after(&trial->agenda, earlier, g_memdup2(&item, sizeof item));
}

static struct item take(struct trial *trial, GList *node)
{
    struct item item = *(struct item *)node->data;
    g_free(node->data);
    g_queue_delete_link(&trial->agenda, node);
    return item;
}

void agenda_cancel(struct trial *trial, action act, const void *subject)
{
    for (GList *node = trial->agenda.head, *next; node; node = next) {
        next = node->next;
        const struct item *item = node->data;
        if (item->act == act && item->subject == subject)
            take(trial, node);
    }
}

bool agenda_has(const struct trial *trial, action act)
{
    for (GList *node = trial->agenda.head; node; node = node->next)
        if (((struct item *)node->data)->act == act)
            return true;
    return false;
}

static bool do_first(struct trial *trial, bool idle)
{
    int64_t now_us = trial_now_us(trial);
    for (GList *node = trial->agenda.head; node; node = node->next) {
        const struct item *candidate = node->data;
        if ((candidate->timing == WHEN_IDLE) == idle && candidate->at_us <= now_us) {
            struct item item = take(trial, node);
            item.act(trial, item.subject);
            return true;
        }
    }
    return false;
}

bool agenda_do_due(struct trial *trial)
{
    return do_first(trial, false);
}

bool agenda_do_idle(struct trial *trial)
{
    return do_first(trial, true);
}

int64_t agenda_next_us(const struct trial *trial, enum timing timing)
{
    for (GList *node = trial->agenda.head; node; node = node->next) {
        const struct item *item = node->data;
        if (item->timing == timing)
            return MAX(item->at_us - trial_now_us(trial), 0);
    }
    return INT64_MAX;
}
