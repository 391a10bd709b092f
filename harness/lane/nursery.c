#include "lane/nursery.h"

#include "preload/shared.h"

#include <sys/socket.h>
#include <unistd.h>

static bool take_news(struct tree *tree, struct party *party, int flags)
{
    struct nursery_news news;
    if (party->nursery_fd <= 0 ||
        TEMP_FAILURE_RETRY(recv(party->nursery_fd, &news, sizeof news, flags)) != sizeof news ||
        news.born < 0)
        return false;
    if (news.born == 0) {
        party->exited = true;
        party->status = news.status;
        return true;
    }
    /* Its first word is how we learn that the program could become one. */
    struct thread *first = party->nursery ? NULL : g_hash_table_lookup(tree->by_tid, &party->pid);
    if (first) {
        first->nursery = true;
        party->threads--;
        party->nursery = party->pid;
    }
    party->pid = news.born;
    party->exited = false;
    return true;
}

bool nursery_listen(struct tree *tree, struct party *party)
{
    bool heard = false;
    while (take_news(tree, party, MSG_DONTWAIT))
        heard = true;
    return heard;
}

bool nursery_start(struct tree *tree, struct party *party)
{
    /* The last copy is dead, but that news may still be on its way. */
    return party->nursery && (party->exited || take_news(tree, party, 0)) &&
           send(party->nursery_fd, "!", 1, MSG_NOSIGNAL) == 1 && take_news(tree, party, 0);
}

void nursery_close(struct tree *tree, struct party *party)
{
    nursery_listen(tree, party);
    struct thread *nursery = g_hash_table_lookup(tree->by_tid, &party->nursery);
    if (nursery && nursery->nursery) {
        nursery->nursery = false;
        party->threads++;
    }
    party->nursery = 0;
    if (party->nursery_fd > 0)
        close(party->nursery_fd);
    party->nursery_fd = 0;
    tree_kill(tree, party);
}
