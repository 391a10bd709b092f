/* Length-prefixed JSON on a stream socket. Both ends are this program, so lengths are native. */
#include "runner/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool channel_send(int channel, json_t *message)
{
    g_autoptr(json_t) taken = message;
    size_t size = 0;
    g_autoptr(GString) frame = g_string_new_len((const char *)&size, sizeof size);
    if (!json_append_to(frame, taken))
        return false;
    size = frame->len - sizeof size;
    memcpy(frame->str, &size, sizeof size);
    for (size_t done = 0; done < frame->len;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(channel, frame->str + done, frame->len - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

static bool receive_all(int channel, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(channel, (char *)buffer + done, size - done));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

json_t *channel_receive(int channel)
{
    size_t size = 0;
    if (!receive_all(channel, &size, sizeof size))
        return NULL;
    g_autofree char *text = g_try_malloc(size);
    if (!text || !receive_all(channel, text, size))
        return NULL;
    return json_loadb(text, size, JSON_ALLOW_NUL, NULL);
}
