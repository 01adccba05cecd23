/* Fights a duel through the C interface, and checks each way that a call can fail. */

#include <stdio.h>

#include "duel.h"

#define EXPECT(condition)                                              \
    do {                                                               \
        if (!(condition)) {                                            \
            fprintf(stderr, "line %d: %s\n", __LINE__, #condition);    \
            return 1;                                                  \
        }                                                              \
    } while (0)

int main(void) {
    Duel *duel = NULL;
    DuelState state;
    uint32_t hero, boss;

    EXPECT(duel_new(0, 7, &duel) == DUEL_RESULT_BAD_SETUP);
    EXPECT(duel_new(120, 7, &duel) == DUEL_RESULT_OK);

    EXPECT(duel_new(120, 7, NULL) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_run(NULL, &state) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_run(duel, NULL) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_attack(NULL, 1) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_hp(NULL, 0, &hero) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_hp(duel, 0, NULL) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_free(NULL) == DUEL_RESULT_NULL_POINTER);
    EXPECT(duel_hp(duel, 2, &hero) == DUEL_RESULT_NO_SUCH_ENTITY);

    for (;;) {
        EXPECT(duel_run(duel, &state) == DUEL_RESULT_OK);
        EXPECT(duel_hp(duel, 0, &hero) == DUEL_RESULT_OK);
        EXPECT(duel_hp(duel, 1, &boss) == DUEL_RESULT_OK);
        printf("hero %3u, boss %3u\n", (unsigned)hero, (unsigned)boss);
        if (state != DUEL_STATE_PROMPT) {
            break;
        }
        EXPECT(duel_attack(duel, 0) == DUEL_RESULT_REFUSED);
        EXPECT(duel_attack(duel, 1) == DUEL_RESULT_OK);
    }

    EXPECT(state == DUEL_STATE_WON && boss == 0 && hero < 120);
    EXPECT(duel_free(duel) == DUEL_RESULT_OK);
    return 0;
}
