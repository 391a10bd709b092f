/* The last thing that happens to what a trial found, or to its error. */
#include "trial/state.h"

#include "model/secrets.h"

/* Tokens that the services made are known only from the wire. */
static void note_wire(const struct trial *trial)
{
    secrets_note_json(SECRET_OF_TRIAL, trial->ledger);
    EACH (const struct exchange, exchange, trial->exchanges) {
        if (!exchange->answer)
            continue;
        const GPtrArray *headers = exchange->answer->headers;
        for (guint i = 0; i < headers->len; i += 2)
            secrets_note(SECRET_OF_TRIAL, headers->pdata[i], headers->pdata[i + 1]);
        if (exchange->gate.step)
            secrets_note_json(SECRET_OF_TRIAL, exchange->gate.step->rows);
    }
}

void trial_hide_secrets(struct trial *trial)
{
    note_wire(trial);
    secrets_hide_in_trial(trial->result);
    if (trial->error)
        secrets_hide_in_error(trial->error);
    secrets_forget(SECRET_OF_TRIAL);
}
