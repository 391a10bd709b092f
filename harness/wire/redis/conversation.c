/* One Redis connection, a command at a time. A transaction is one step, at its EXEC. */
#include "wire/decoder.h"
#include "wire/redis/commands.h"

/* What a server whose disk is full says to any write. */
#define REFUSAL "MISCONF Errors writing to the AOF file: No space left on device\r\n"

#define SUBSCRIPTIONS " subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe "
#define MESSAGES " message pmessage smessage "

/* Sent on each side of a script. Its answer has the number of changes that the server has made. */
#define ASK_CHANGES "*2\r\n$4\r\nINFO\r\n$11\r\npersistence\r\n"
#define CHANGES "rdb_changes_since_last_save:"

enum { MAX_INLINE_BYTES = 64 * 1024 }; /* Redis's own limit. */

enum stage {
    STAGE_IDLE,
    STAGE_SEND,    /* The step's command is next. */
    STAGE_REFUSE,  /* It is refused instead. */
    STAGE_WAIT,    /* For the answer. */
    STAGE_OFFER,   /* A read or delivery has been announced. */
    STAGE_RELEASE, /* The answer is passed on next. */
};

struct conversation {
    struct decoder decoder;
    enum stage stage;
    struct evbuffer *command, *answer;
    struct evbuffer *overtakers; /* Pushed messages that came ahead of the answer. */
    const struct command *meaning;
    bool is_step;   /* The command was announced as one. */
    bool discarded; /* Our DISCARD stands in for the service's EXEC. */
    bool ever_subscribed;
    bool listening;       /* In RESP2's subscribed mode, where a push is a plain array. */
    bool silent;          /* CLIENT REPLY OFF */
    unsigned unanswered;  /* CLIENT REPLY SKIP */
    unsigned answers_due; /* Of the three that a script has: ours, its own, and ours. */
    int64_t changes;      /* Before the script; negative if the server would not tell. */
    bool script_wrote;
    struct evbuffer *script_answer;
    bool in_transaction;
    struct step *transaction; /* What its queued commands add up to, if they write. */
};

static struct resp parsed(struct evbuffer *buffer)
{
    struct cursor bytes = buffer_peek(buffer, SIZE_MAX);
    struct resp value = {.type = '_', .text = {"", 0}};
    resp_read(&bytes, &value);
    return value;
}

/* NULL if the command carries messages and there are none. */
static struct step *describe(const struct command *meaning, const struct resp *command,
                             const struct resp *answer)
{
    struct step *found = step_new(meaning->kind, "", "");
    if (meaning->read_messages)
        meaning->read_messages(found, command, answer);
    const char *topic = json_string_value(json_object_get(json_array_get(found->rows, 0), "topic"));
    if (!topic && meaning->kind == STEP_DELIVER) {
        step_free(found);
        return NULL;
    }
    g_autofree char *name = command_label(command);
    struct resp first = resp_member(command, 1);
    g_autofree char *argument = resp_string(&first);
    bool runs_script = command_runs_script(command);

    struct step *step = step_new(meaning->kind, topic ? topic : name,
                                 topic         ? found->detail
                                 : runs_script ? ""
                                               : argument);
    json_array_extend(step->rows, found->rows);
    step->shape = runs_script || topic ? found->shape : command_key_shape(command);
    step->refusable = meaning->kind != STEP_DELIVER;
    step_free(found);
    return step;
}

static void announce(struct conversation *conversation, struct step *step)
{
    step_free(conversation->decoder.step);
    conversation->decoder.step = step;
}

/* A transaction is named after its first message, if it has any. */
static void queue(struct conversation *conversation, struct step *step)
{
    struct step *sum = conversation->transaction;
    if (sum && (json_array_size(sum->rows) || !json_array_size(step->rows))) {
        for (size_t i = 0; i < json_array_size(step->rows); i++)
            json_object_set_new(json_array_get(step->rows, i), "event",
                                json_string(step_kind_names[step->kind]));
        json_array_extend(sum->rows, step->rows);
        sum->shape = sum->shape * 31 + g_str_hash(step->label) + step->shape;
        step_free(step);
        return;
    }
    step_free(sum);
    conversation->transaction = step;
}

/* The step that this command is, if that can be known before it is sent. */
static struct step *step_of(struct conversation *conversation, const struct resp *command)
{
    static const struct command none = {.kind = STEP_KIND_COUNT};
    const struct command *meaning = conversation->meaning = command_find(command);
    if (command_is(command, " exec discard reset ")) {
        conversation->meaning = &none;
        conversation->in_transaction = false;
        if (!command_is(command, " exec "))
            g_clear_pointer(&conversation->transaction, step_free);
        return g_steal_pointer(&conversation->transaction);
    }
    conversation->in_transaction |= command_is(command, " multi ");
    if (meaning->kind == STEP_KIND_COUNT)
        return NULL;
    if (conversation->in_transaction) {
        conversation->meaning = &none;
        if (meaning->kind != STEP_READ)
            queue(conversation,
                  describe(meaning->kind == STEP_DELIVER ? &any_write : meaning, command, NULL));
        return NULL;
    }
    return meaning->kind == STEP_READ || meaning->kind == STEP_DELIVER
               ? NULL
               : describe(meaning, command, NULL);
}

static bool gets_answer(struct conversation *conversation, const struct resp *command)
{
    if (command_is(command, SUBSCRIPTIONS)) {
        conversation->ever_subscribed = true;
        return false; /* Its confirmations come as pushes. */
    }
    struct resp topic = resp_member(command, 1), mode = resp_member(command, 2);
    if (command_is(command, " client ") && resp_is(&topic, "reply")) {
        conversation->silent = resp_is(&mode, "off");
        conversation->unanswered = resp_is(&mode, "skip") ? 2 : 0;
    }
    if (conversation->unanswered == 0)
        return !conversation->silent;
    conversation->unanswered--;
    return false;
}

static enum decode send_command(struct conversation *conversation)
{
    struct decoder *decoder = &conversation->decoder;
    struct resp command = parsed(conversation->command);
    bool answered = gets_answer(conversation, &command);
    bool probed = answered && conversation->is_step && command_runs_script(&command);
    const char *question = probed ? ASK_CHANGES : "";
    evbuffer_add(decoder->to_peer, question, strlen(question));
    evbuffer_add(decoder->to_peer, command.whole.at, command.whole.size);
    evbuffer_add(decoder->to_peer, question, strlen(question));
    conversation->answers_due = probed ? 3 : 0;
    decoder->long_poll_us = command_long_poll_us(&command);
    decoder->long_polls++;
    if (answered) {
        conversation->stage = STAGE_WAIT;
        return DECODE_NEED_MORE;
    }
    conversation->stage = STAGE_RELEASE;
    return conversation->is_step ? DECODE_AFTER : DECODE_NEED_MORE;
}

static enum decode refuse_command(struct conversation *conversation)
{
    struct resp command = parsed(conversation->command);
    if (command_is(&command, " exec ")) {
        evbuffer_add_printf(conversation->decoder.to_peer, "*1\r\n$7\r\nDISCARD\r\n");
        conversation->discarded = true;
        conversation->stage = STAGE_WAIT;
        return DECODE_NEED_MORE;
    }
    if (gets_answer(conversation, &command))
        evbuffer_add_printf(conversation->answer, "-" REFUSAL);
    conversation->stage = STAGE_RELEASE;
    return DECODE_AFTER;
}

/* `PING\r\n`, as health checks send it, becomes the array that it stands for. */
static enum resp_read take_inline(struct conversation *conversation)
{
    struct evbuffer *input = conversation->decoder.from_service;
    g_autofree char *line = evbuffer_readln(input, NULL, EVBUFFER_EOL_CRLF);
    if (!line)
        return evbuffer_get_length(input) > MAX_INLINE_BYTES ? RESP_MALFORMED : RESP_PARTIAL;
    int count;
    g_auto(GStrv) words = NULL;
    if (!*g_strstrip(line))
        return RESP_VALUE;
    if (!g_shell_parse_argv(line, &count, &words, NULL))
        return RESP_MALFORMED;
    evbuffer_add_printf(conversation->command, "*%d\r\n", count);
    for (char **word = words; *word; word++)
        evbuffer_add_printf(conversation->command, "$%zu\r\n%s\r\n", strlen(*word), *word);
    return RESP_VALUE;
}

static enum resp_read take_value(struct evbuffer *input, struct evbuffer *into)
{
    struct cursor bytes = buffer_peek(input, SIZE_MAX);
    struct resp value;
    enum resp_read result = resp_read(&bytes, &value);
    if (result == RESP_VALUE)
        evbuffer_remove_buffer(input, into, value.whole.size);
    return result;
}

static enum resp_read take_command(struct conversation *conversation, enum decode *edge)
{
    struct cursor first = buffer_peek(conversation->decoder.from_service, 1);
    buffer_clear(conversation->command);
    enum resp_read result =
        first.size && *first.at != '*'
            ? take_inline(conversation)
            : take_value(conversation->decoder.from_service, conversation->command);
    struct resp command = parsed(conversation->command);
    if (result != RESP_VALUE || command.count == 0)
        return result;
    struct step *step = step_of(conversation, &command);
    conversation->is_step = step != NULL;
    conversation->stage = STAGE_SEND;
    if (step) {
        announce(conversation, step);
        *edge = DECODE_BEFORE;
    }
    return result;
}

/* False until the script's own answer is the one in hand. */
static bool take_script_answer(struct conversation *conversation, const struct resp *answer)
{
    if (--conversation->answers_due == 1) {
        evbuffer_add_buffer(conversation->script_answer, conversation->answer);
        return false;
    }
    g_autofree char *text = resp_string(answer);
    const char *count = strstr(text, CHANGES);
    int64_t changes = count ? g_ascii_strtoll(count + strlen(CHANGES), NULL, 10) : -1;
    conversation->script_wrote = changes < 0 || changes != conversation->changes;
    conversation->changes = changes;
    buffer_clear(conversation->answer);
    evbuffer_add_buffer(conversation->answer, conversation->script_answer);
    return conversation->answers_due == 0;
}

static enum decode take_step_answer(struct conversation *conversation, const struct resp *answer)
{
    struct step *step = conversation->decoder.step;
    bool aborted = conversation->meaning->kind == STEP_KIND_COUNT && answer->type == '_';
    step->answer_was_empty = resp_is_empty(answer);
    struct resp command = parsed(conversation->command);
    step->did_nothing = aborted || command_was_rejected(&command, answer) ||
                        (step->answer_was_empty && conversation->meaning->empty_answer_did_nothing);
    /* A script may answer alike whether or not it found work, so its writes must tell. */
    if (command_runs_script(&command)) {
        step->shape += conversation->script_wrote && step->answer_was_empty;
        step->answer_was_empty |= !conversation->script_wrote;
    }
    if (step->kind == STEP_PUBLISH && answer->type == '$')
        json_object_set_new(json_array_get(step->rows, 0), "id",
                            json_text(answer->text.at, answer->text.size));
    if (conversation->discarded) {
        conversation->discarded = false;
        buffer_clear(conversation->answer);
        evbuffer_add_printf(conversation->answer,
                            "-EXECABORT Transaction discarded because of: " REFUSAL);
    }
    return DECODE_AFTER;
}

/* Also follows the subscribed mode, since outside it a list can look like a message. */
static bool is_push(struct conversation *conversation, const struct resp *value)
{
    if (value->type == '>' || !conversation->ever_subscribed)
        return value->type == '>';
    struct resp subscriptions = resp_member(value, 2);
    if (command_is(value, SUBSCRIPTIONS) && subscriptions.type == ':') {
        conversation->listening = !resp_is_empty(&subscriptions);
        return true;
    }
    conversation->listening &= !resp_is(value, "reset");
    return command_is(value, MESSAGES) &&
           (conversation->listening || conversation->stage != STAGE_WAIT);
}

static enum decode offer(struct conversation *conversation, struct step *step)
{
    if (!step)
        return DECODE_NEED_MORE;
    announce(conversation, step);
    conversation->stage = STAGE_OFFER;
    return DECODE_BEFORE;
}

static void read_push(struct step *step, const struct resp *, const struct resp *push)
{
    command_read_push(step, push);
}

static enum decode take_answer(struct conversation *conversation)
{
    static const struct command pushed = {"", STEP_DELIVER, true, read_push};
    struct resp answer = parsed(conversation->answer), command = parsed(conversation->command);
    bool awaited = conversation->stage == STAGE_WAIT;
    bool push = is_push(conversation, &answer);
    if (push || !awaited) {
        /* In RESP3 a message can overtake an answer; it waits until no step is under way. */
        bool delivers = push && answer.count >= 3 && command_is(&answer, MESSAGES);
        if (delivers && !awaited)
            return offer(conversation, describe(&pushed, &answer, &answer));
        evbuffer_add_buffer(delivers ? conversation->overtakers : conversation->decoder.to_service,
                            conversation->answer);
        return DECODE_NEED_MORE;
    }
    if (conversation->answers_due > 0) {
        if (!take_script_answer(conversation, &answer))
            return DECODE_NEED_MORE;
        answer = parsed(conversation->answer);
    }
    conversation->stage = STAGE_RELEASE;
    conversation->decoder.long_poll_us = 0;
    if (conversation->is_step)
        return take_step_answer(conversation, &answer);
    if (conversation->meaning->kind == STEP_KIND_COUNT || resp_is_error(&answer) ||
        resp_is_empty(&answer))
        return DECODE_NEED_MORE;
    return offer(conversation, describe(conversation->meaning, &command, &answer));
}

/* Does one piece of work. RESP_PARTIAL: there is none until more bytes come. */
static enum resp_read advance(struct conversation *conversation, enum decode *edge)
{
    struct decoder *decoder = &conversation->decoder;
    switch (conversation->stage) {
    case STAGE_SEND:
        *edge = send_command(conversation);
        return RESP_VALUE;
    case STAGE_REFUSE:
        *edge = refuse_command(conversation);
        return RESP_VALUE;
    case STAGE_OFFER:
        if (decoder->step->kind == STEP_DELIVER)
            evbuffer_add_buffer(decoder->to_service, conversation->answer);
        conversation->stage = STAGE_RELEASE;
        *edge = DECODE_AFTER;
        return RESP_VALUE;
    case STAGE_RELEASE:
        evbuffer_add_buffer(decoder->to_service, conversation->answer);
        evbuffer_prepend_buffer(decoder->from_peer, conversation->overtakers);
        conversation->stage = STAGE_IDLE;
        return RESP_VALUE;
    default:
        break;
    }
    enum resp_read result = take_value(decoder->from_peer, conversation->answer);
    if (result == RESP_VALUE)
        *edge = take_answer(conversation);
    else if (result == RESP_PARTIAL && conversation->stage == STAGE_IDLE)
        result = take_command(conversation, edge);
    return result;
}

static enum decode next(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    enum decode edge = DECODE_NEED_MORE;
    enum resp_read result;
    do
        result = advance(conversation, &edge);
    while (result == RESP_VALUE && edge == DECODE_NEED_MORE);
    decoder->owes_peer = conversation->stage == STAGE_WAIT &&
                         conversation->meaning->kind != STEP_DELIVER &&
                         evbuffer_get_length(decoder->from_service) > 0;
    return result == RESP_MALFORMED ? DECODE_MALFORMED : edge;
}

static void refuse(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    if (conversation->stage == STAGE_SEND) {
        conversation->stage = STAGE_REFUSE;
        return;
    }
    /* A read changed nothing, so its answer can still become a refusal. */
    buffer_clear(conversation->answer);
    evbuffer_add_printf(conversation->answer,
                        "-LOADING Redis is loading the dataset in memory\r\n");
}

static void conversation_open(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    conversation->command = evbuffer_new();
    conversation->answer = evbuffer_new();
    conversation->overtakers = evbuffer_new();
    conversation->script_answer = evbuffer_new();
}

static void conversation_close(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    evbuffer_free(conversation->command);
    evbuffer_free(conversation->answer);
    evbuffer_free(conversation->overtakers);
    evbuffer_free(conversation->script_answer);
    step_free(conversation->transaction);
}

const struct protocol redis_protocol = {
    .size = sizeof(struct conversation),
    .open = conversation_open,
    .next = next,
    .refuse = refuse,
    .close = conversation_close,
};
