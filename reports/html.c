/* report.html: one file, with its style, script and data inside. */
#include "reports/formats.h"

#include "reports/account.h"
#include "reports/html_data.h"

#include <string.h>

static const char html_style[] = {
#embed "html/page.css" suffix(, )
#embed "html/sequence.css" suffix(, )
#embed "html/map.css" suffix(, )
    0};
static const char html_script[] = {
#embed "html/parts.js" suffix(, )
#embed "html/sequence.js" suffix(, )
#embed "html/violation.js" suffix(, )
#embed "html/map.js" suffix(, )
#embed "html/trial.js" suffix(, )
#embed "html/main.js" suffix(, )
    0};

enum { PLAIN_MAX_BYTES = 200000 };

static char *hash_of(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* The script replaces this. Jenkins, for one, serves a build's files with scripts forbidden. */
static char *plain_account(const struct run_result *run)
{
    g_auto(Page) page = page_new(false);
    g_autofree char *totals = run_totals(run);
    page_verdict(&page, run_result_verdict(run));
    page_line(&page, STYLE_PLAIN, "%s", totals);
    page_line(&page, STYLE_PLAIN, "The map and the diagrams need JavaScript.");
    for (int verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--)
        EACH (const struct scenario_result, scenario, run->scenarios) {
            if ((int)scenario->verdict != verdict || page.text->len > PLAIN_MAX_BYTES)
                continue;
            page_end_line(&page);
            page_scenario(&page, scenario);
        }
    return g_markup_escape_text(page.text->str, -1);
}

char *html_report(const struct run_result *run)
{
    g_autofree char *style_hash = hash_of(html_style);
    g_autofree char *script_hash = hash_of(html_script);
    g_autofree char *plain = plain_account(run);
    GString *html = g_string_new(NULL);
    /* The policy lets nothing else run or load, should some text ever get out of its place. */
    g_string_printf(html,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
                    "<title>crashwindow: %s</title>\n<style>%s</style>\n"
                    "<body>\n<pre id=\"plain\">%s</pre>\n"
                    "<script id=\"data\" type=\"application/json\">",
                    style_hash, script_hash, verdict_names[run_result_verdict(run)], html_style,
                    plain);
    html_append_data(html, run);
    g_string_append_printf(html, "</script>\n<script>%s</script>\n", html_script);
    return g_string_free(html, false);
}
