#include "lane/connections.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>

/* Columns of /proc/net/tcp. An address is `HOST:PORT` in hexadecimal, the host in 32-bit words. */
enum { COLUMN_LOCAL = 1, COLUMN_REMOTE = 2, COLUMN_STATE = 3, COLUMN_INODE = 9, DNS_PORT = 53 };

/* From "socket:[INODE]" to the party that has it open. */
static GHashTable *open_sockets(const struct tree *tree)
{
    GHashTable *sockets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (struct thread, thread, tree->threads) {
        if (!thread->leader || thread->party->role != ROLE_SERVICE)
            continue;
        g_autofree char *folder = g_strdup_printf("/proc/%d/fd", thread->tid);
        g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
        for (const char *name; files && (name = g_dir_read_name(files));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            char *target = g_file_read_link(path, NULL);
            if (target)
                g_hash_table_insert(sockets, target, thread->party);
        }
    }
    return sockets;
}

static uint16_t port_of(const char *address)
{
    const char *colon = strchr(address, ':');
    return colon ? (uint16_t)g_ascii_strtoull(colon + 1, NULL, 16) : 0;
}

static void note(struct shared_page *page, const struct party *party, const char *address)
{
    enum { WORD_DIGITS = 8, MAX_WORDS = 4 };
    uint32_t words[MAX_WORDS] = {0};
    size_t count = MIN(strcspn(address, ":") / WORD_DIGITS, MAX_WORDS);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *digits = g_strndup(address + i * WORD_DIGITS, WORD_DIGITS);
        words[i] = (uint32_t)g_ascii_strtoull(digits, NULL, 16);
    }
    char host[INET6_ADDRSTRLEN] = "";
    inet_ntop(count == 1 ? AF_INET : AF_INET6, words, host, sizeof host);
    g_snprintf(page->stray_address, sizeof page->stray_address, "%s:%u", host, port_of(address));
    page->stray_group = party->pid;
}

/* The kernel lists the listening sockets first, so a service's own ports are known in time. */
static void search(struct shared_page *page, GHashTable *sockets, const char *table)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_file_get_contents(table, &text, NULL, NULL) ? g_strsplit(text, "\n", -1) : NULL;
    g_autoptr(GRegex) blanks = g_regex_new(" +", 0, 0, NULL);
    for (char **line = lines; line && *line && !page->stray_group; line++) {
        if (strstr(*line, " 06 ")) /* TIME_WAIT has no owner, and is most of the list. */
            continue;
        g_auto(GStrv) columns = g_regex_split(blanks, g_strstrip(*line), 0);
        if (g_strv_length(columns) <= COLUMN_INODE)
            continue;
        g_autofree char *socket = g_strdup_printf("socket:[%s]", columns[COLUMN_INODE]);
        const struct party *party = g_hash_table_lookup(sockets, socket);
        uint64_t state = g_ascii_strtoull(columns[COLUMN_STATE], NULL, 16);
        uint16_t local = port_of(columns[COLUMN_LOCAL]), remote = port_of(columns[COLUMN_REMOTE]);
        if (party && state == TCP_LISTEN)
            page->own_ports[local] = true;
        else if (party && state == TCP_ESTABLISHED && remote != DNS_PORT &&
                 !page->own_ports[local] && !page->own_ports[remote])
            note(page, party, columns[COLUMN_REMOTE]);
    }
}

void connections_find_stray(struct lane *lane)
{
    g_autoptr(GHashTable) sockets = open_sockets(&lane->tree);
    search(lane->clock.page, sockets, "/proc/net/tcp6");
    search(lane->clock.page, sockets, "/proc/net/tcp");
}
