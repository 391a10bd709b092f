/* Finds references in a text. */
#include "scenario/reference.h"

#include "model/words.h"
#include "scenario/scenario.h"

#include <string.h>

const char *const address_parts[ADDRESS_PART_COUNT] = {"url", "host", "port"};

void reference_clear(struct reference *reference)
{
    g_clear_pointer(&reference->name, g_free);
    g_clear_pointer(&reference->member, g_free);
}

static char *with_dots(const char *start, const char *end)
{
    GString *member = g_string_new_len(start, end - start);
    g_string_replace(member, "[", ".", 0);
    g_string_replace(member, "]", "", 0);
    return g_string_free(member, false);
}

bool reference_next(struct reference *reference, const char *text)
{
    reference_clear(reference);
    for (const char *at = reference->end ? reference->end : text; (at = strstr(at, "${"));
         at += 2) {
        const char *name = at + 2;
        const char *dot = name + strspn(name, NAME_CHARACTERS);
        const char *brace = dot + strspn(dot, NAME_CHARACTERS ".[]");
        if (dot == name || dot == brace || *dot == ']' || *brace != '}')
            continue;
        *reference = (struct reference){at, brace + 1, g_strndup(name, dot - name),
                                        with_dots(dot + 1, brace), at > text && at[-1] == '$'};
        return true;
    }
    return false;
}

bool reference_is_address(const struct reference *reference)
{
    return words_index(address_parts, ADDRESS_PART_COUNT, reference->member) >= 0;
}
