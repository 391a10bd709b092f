#include "tests/client.h"

#include "base/settings.h"

#include <curl/curl.h>

static size_t collect(char *data, size_t size, size_t count, void *text)
{
    g_string_append_len(text, data, (gssize)(size * count));
    return size * count;
}

static struct curl_slist *with_header(struct curl_slist *list, const char *prefix,
                                      const char *value)
{
    g_autofree char *line = g_strconcat(prefix, value, NULL);
    return value ? curl_slist_append(list, line) : list;
}

struct answer client_send(const char *path, const char *token, const char *key, const char *body)
{
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d%s", settings()->port, path);
    g_autoptr(GString) text = g_string_new(NULL);
    struct curl_slist *headers = with_header(NULL, "Authorization: Bearer ", token);
    headers = with_header(headers, "Idempotency-Key: ", key);

    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);

    struct answer answer = {0};
    char *content_type = NULL;
    if (curl_easy_perform(curl) == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
        curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &content_type);
    }
    answer.content_type = g_intern_string(content_type);
    answer.body = g_intern_string(text->str);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return answer;
}

struct answer client_save(const char *key, const char *body)
{
    return client_send("/plans", "ada-token", key, body);
}
