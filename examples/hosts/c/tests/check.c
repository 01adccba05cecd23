/* Tests the interface as a C program sees it. */

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "../duel.h"

#define OK(call) assert((call) == DUEL_RESULT_OK)
#define FAILS(call, result, words) assert((call) == DUEL_RESULT_##result && error_has(words))
#define SAME(a, b) (strcmp(a, b) == 0)

enum { KNIGHT, ZOE, TYRANT };

static bool error_has(const char *words) {
    const char *message;
    OK(duel_last_error(&message));
    return strstr(message, words) != NULL;
}

static Duel *start(uint32_t hero_hp, uint32_t boss_hp) {
    const DuelSettings settings = {7, hero_hp, boss_hp, 12};
    Duel *duel;
    OK(duel_new(&settings, &duel));
    return duel;
}

static DuelView view_of(const Duel *duel) {
    DuelView view;
    OK(duel_view(duel, &view));
    return view;
}

static uint64_t checksum_of(const Duel *duel) {
    uint64_t checksum;
    OK(duel_checksum(duel, &checksum));
    return checksum;
}

/* Steps, or at a prompt gives the first command with this key. Returns false after the end. */
static bool advance(Duel *duel, const char *key) {
    const DuelView view = view_of(duel);
    size_t index = 0;
    if (view.state == DUEL_STATE_ONGOING) {
        OK(duel_step(duel));
    } else if (view.state == DUEL_STATE_PROMPT) {
        const DuelPrompt prompt = view.prompts[0];
        while (index < prompt.command_count && !SAME(prompt.commands[index].key, key)) {
            index++;
        }
        OK(duel_choose(duel, prompt.who.id, prompt.serial, index));
    } else {
        return false;
    }
    return true;
}

/* Plays until there is an event of this kind. It lasts until the duel is next played. */
static const DuelEvent *next_event(Duel *duel, const char *key, DuelEventKind kind) {
    for (;;) {
        assert(advance(duel, key));
        const DuelView view = view_of(duel);
        for (size_t i = 0; i < view.event_count; i++) {
            if (view.events[i].kind == kind) {
                return &view.events[i];
            }
        }
    }
}

static DuelState outcome(uint32_t hero_hp, uint32_t boss_hp, const char *key) {
    Duel *duel = start(hero_hp, boss_hp);
    next_event(duel, key, DUEL_EVENT_KIND_ENDED);
    const DuelState state = view_of(duel).state;
    FAILS(duel_choose(duel, KNIGHT, 0, 0), NO_PROMPT, "not waiting");
    OK(duel_step(duel));
    assert(view_of(duel).event_count == 0 && view_of(duel).state == state);
    OK(duel_free(duel));
    return state;
}

static void every_outcome_crosses(void) {
    assert(outcome(150, 200, "Attack") == DUEL_STATE_WON);
    assert(outcome(20, 200, "Pass") == DUEL_STATE_LOST);
    assert(outcome(10, 10, "Quake") == DUEL_STATE_DRAW);
    assert(outcome(9000, 200, "Defend") == DUEL_STATE_TIMEOUT);
    assert(outcome(150, 200, "Flee") == DUEL_STATE_FLED);
}

static void a_prompt_lists_each_legal_command(void) {
    const char *keys[] = {"Attack", "Defend", "Flee", "Pass", "Heal", "Heal", "Quake"};
    const uint32_t none = DUEL_NOBODY, targets[] = {TYRANT, none, none, none, KNIGHT, ZOE, none};
    Duel *duel = start(150, 200);
    assert(view_of(duel).prompt_count == 0);
    next_event(duel, "Pass", DUEL_EVENT_KIND_TURN_STARTED);

    const DuelView view = view_of(duel);
    assert(view.round == 1 && view.prompt_count == 1);
    const DuelPrompt prompt = view.prompts[0];
    assert(prompt.who.id == KNIGHT && prompt.command_count == 7);
    for (size_t i = 0; i < 7; i++) {
        assert(SAME(prompt.commands[i].key, keys[i]) && prompt.commands[i].target.id == targets[i]);
    }
    assert(SAME(prompt.commands[5].target.name, "Zo\xc3\xab"));

    const uint64_t before = checksum_of(duel);
    FAILS(duel_choose(duel, KNIGHT, prompt.serial, 7), BAD_INDEX, "no command 7 in a list of 7");
    FAILS(duel_choose(duel, KNIGHT, prompt.serial, SIZE_MAX), BAD_INDEX, "no command");
    assert(checksum_of(duel) == before);
    OK(duel_free(duel));
}

static void a_command_for_another_entity_or_an_earlier_prompt_is_refused(void) {
    Duel *duel = start(150, 200);
    next_event(duel, "Pass", DUEL_EVENT_KIND_TURN_STARTED);
    const uint64_t serial = view_of(duel).prompts[0].serial;
    FAILS(duel_choose(duel, ZOE, serial, 0), NO_PROMPT, "entity 1 is not being asked");
    next_event(duel, "Pass", DUEL_EVENT_KIND_ROUND_STARTED);
    const uint64_t before = checksum_of(duel);
    FAILS(duel_choose(duel, KNIGHT, serial, 0), STALE, "stale");
    assert(checksum_of(duel) == before);
    OK(duel_free(duel));
}

static void events_say_who_did_what_to_whom(void) {
    Duel *duel = start(150, 200);
    const DuelEvent *event = next_event(duel, "Attack", DUEL_EVENT_KIND_TELEGRAPHED);
    assert(event->entity.id == TYRANT && SAME(event->key, "Aegis"));
    const DuelEntity *boss = &view_of(duel).entities[TYRANT];
    assert(boss->side == DUEL_SIDE_ENEMIES && boss->max_hp == 200 && !boss->intent);
    assert(boss->status_count == 1 && SAME(boss->statuses[0].key, "Shield"));

    event = next_event(duel, "Attack", DUEL_EVENT_KIND_HIT);
    assert(event->entity.id == TYRANT && SAME(event->other.name, "Knight") && event->amount == 0);
    boss = &view_of(duel).entities[TYRANT];
    assert(event->absorbed > 0 && boss->statuses[0].strength == 60 - event->absorbed);
    assert(strstr(event->text, "Knight hits Tyrant"));

    event = next_event(duel, "Attack", DUEL_EVENT_KIND_ANNOUNCED);
    assert(SAME(event->key, "Crush") && event->other.id == KNIGHT);
    const DuelIntent *intent = view_of(duel).entities[TYRANT].intent;
    assert(intent && intent->target.id == KNIGHT && intent->power == 18 && intent->blows == 2);
    assert(SAME(intent->text, event->text));

    event = next_event(duel, "Flee", DUEL_EVENT_KIND_INTENT_MOVED);
    assert(event->other.id == ZOE && view_of(duel).entities[KNIGHT].presence == DUEL_PRESENCE_AWAY);

    event = next_event(duel, "Defend", DUEL_EVENT_KIND_JOINED);
    assert(SAME(event->entity.name, "Skeleton") && event->other.id == TYRANT);

    /* The quake fells the skeletons, which leave the view but are still named in its events. */
    event = next_event(duel, "Quake", DUEL_EVENT_KIND_FELL);
    assert(SAME(event->entity.name, "Skeleton") && view_of(duel).entity_count == 3);
    OK(duel_free(duel));
}

static void events_alone_keep_the_hp_bars_true(void) {
    const char *keys[] = {"Attack", "Heal", "Quake", "Defend", "Attack"};
    uint32_t hp[32] = {0};
    Duel *duel = start(90, 200);
    for (size_t turn = 0; advance(duel, keys[turn % 5]); turn++) {
        const DuelView view = view_of(duel);
        for (size_t i = 0; i < view.event_count; i++) {
            const DuelEvent *event = &view.events[i];
            if (event->kind == DUEL_EVENT_KIND_JOINED || event->kind == DUEL_EVENT_KIND_HEALED) {
                hp[event->entity.id] += event->amount;
            } else if (event->kind == DUEL_EVENT_KIND_HIT) {
                hp[event->entity.id] -= event->amount;
            }
        }
        for (size_t i = 0; i < view.entity_count; i++) {
            const DuelEntity *entity = &view.entities[i];
            assert(entity->hp == hp[entity->who.id]);
            assert((entity->presence == DUEL_PRESENCE_FALLEN) == (entity->hp == 0));
        }
    }
    OK(duel_free(duel));
}

static void a_save_resumes_and_a_bad_one_is_refused(void) {
    Duel *duel = start(150, 200), *resumed = NULL;
    size_t size, needed;
    next_event(duel, "Attack", DUEL_EVENT_KIND_ANNOUNCED);

    FAILS(duel_save(duel, NULL, 0, &size), SHORT_BUFFER, "the buffer has 0");
    uint8_t *save = calloc(size, 1);
    FAILS(duel_save(duel, save, size - 1, &needed), SHORT_BUFFER, "the save takes");
    assert(needed == size && save[0] == 0);
    FAILS(duel_save(duel, NULL, size, &needed), NULL_POINTER, "`buffer`");
    OK(duel_save(duel, save, size, &needed));

    FAILS(duel_load(NULL, 0, &resumed), BAD_SAVE, "cut short");
    FAILS(duel_load(save, size - 1, &resumed), BAD_SAVE, "cut short");
    FAILS(duel_load(save + 1, size - 1, &resumed), BAD_SAVE, "not a miniboss save");
    save[size / 2] ^= 1;
    FAILS(duel_load(save, size, &resumed), BAD_SAVE, "damaged");
    save[size / 2] ^= 1;
    FAILS(duel_load(save, size, NULL), NULL_POINTER, "`out`");
    assert(resumed == NULL);

    OK(duel_load(save, size, &resumed));
    free(save);
    assert(SAME(view_of(resumed).entities[TYRANT].intent->key, "Crush"));
    while (advance(duel, "Attack")) {
        assert(advance(resumed, "Attack") && checksum_of(resumed) == checksum_of(duel));
    }
    OK(duel_free(duel));
    OK(duel_free(resumed));
}

static void bad_arguments_are_named(void) {
    const DuelSettings good = {7, 150, 200, 12}, lifeless = {7, 0, 200, 12}, brief = {7, 1, 1, 0};
    Duel *duel = start(150, 200), *other = NULL;
    DuelView view;
    uint64_t checksum;
    size_t size;

    FAILS(duel_new(&lifeless, &other), BAD_SETTINGS, "Knight");
    FAILS(duel_new(&brief, &other), BAD_SETTINGS, "round");
    FAILS(duel_new(NULL, &other), NULL_POINTER, "`settings`");
    FAILS(duel_new(&good, NULL), NULL_POINTER, "`out`");
    FAILS(duel_step(NULL), NULL_POINTER, "`duel`");
    FAILS(duel_choose(NULL, KNIGHT, 0, 0), NULL_POINTER, "`duel`");
    FAILS(duel_view(NULL, &view), NULL_POINTER, "`duel`");
    FAILS(duel_view(duel, NULL), NULL_POINTER, "`out`");
    FAILS(duel_checksum(NULL, &checksum), NULL_POINTER, "`duel`");
    FAILS(duel_checksum(duel, NULL), NULL_POINTER, "`out`");
    FAILS(duel_save(NULL, NULL, 0, &size), NULL_POINTER, "`duel`");
    FAILS(duel_save(duel, NULL, 0, NULL), NULL_POINTER, "`length`");
    FAILS(duel_load(NULL, 9, &other), NULL_POINTER, "`save`");
    FAILS(duel_free(NULL), NULL_POINTER, "`duel`");
    FAILS(duel_last_error(NULL), NULL_POINTER, "`out`");
    assert(other == NULL);
    OK(duel_free(duel));
}

int main(void) {
    every_outcome_crosses();
    a_prompt_lists_each_legal_command();
    a_command_for_another_entity_or_an_earlier_prompt_is_refused();
    events_say_who_did_what_to_whom();
    events_alone_keep_the_hp_bars_true();
    a_save_resumes_and_a_bad_one_is_refused();
    bad_arguments_are_named();
    puts("The C interface works.");
    return 0;
}
