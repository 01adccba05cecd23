/* Plays a duel through the C interface, and prints what a screen would show. */

#include <inttypes.h>
#include <stdio.h>

#include "duel.h"

static void must(DuelResult result) {
    const char *message = "";
    if (result != DUEL_RESULT_OK) {
        duel_last_error(&message);
        fprintf(stderr, "error: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void draw_event(const DuelEvent *event) {
    if (event->kind == DUEL_EVENT_KIND_TELEGRAPHED || event->kind == DUEL_EVENT_KIND_ANNOUNCED) {
        printf(">> %s: %s\n", event->entity.name, event->text);
    } else if (*event->text) {
        puts(event->text);
    }
}

static void draw_entity(const DuelEntity *entity) {
    printf("    %s %" PRIu32 "/%" PRIu32, entity->who.name, entity->hp, entity->max_hp);
    for (size_t i = 0; i < entity->status_count; i++) {
        printf(", %s", entity->statuses[i].text);
    }
    if (entity->intent) {
        printf(", next: %s", entity->intent->key);
    }
    putchar('\n');
}

int main(void) {
    const DuelSettings settings = {.seed = 7, .hero_hp = 150, .boss_hp = 200, .round_limit = 30};
    Duel *duel;
    DuelView view;
    uint64_t checksum;

    must(duel_new(&settings, &duel));
    for (;;) {
        must(duel_view(duel, &view));
        for (size_t i = 0; i < view.event_count; i++) {
            draw_event(&view.events[i]);
        }
        if (view.state == DUEL_STATE_ONGOING) {
            must(duel_step(duel));
        } else if (view.state == DUEL_STATE_PROMPT) {
            for (size_t i = 0; i < view.entity_count; i++) {
                draw_entity(&view.entities[i]);
            }
            /* A game would offer the prompt's commands as a menu. The first is an attack. */
            must(duel_choose(duel, view.prompts[0].who.id, view.prompts[0].serial, 0));
        } else {
            break;
        }
    }
    must(duel_checksum(duel, &checksum));
    printf("Checksum %016" PRIx64 "\n", checksum);
    must(duel_free(duel));
    return EXIT_SUCCESS;
}
