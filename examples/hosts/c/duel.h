#ifndef DUEL_H
#define DUEL_H

/* Written by cbindgen from src/: UPDATE_BINDINGS=1 cargo test -p host-c */

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/**
 * The id in a `DuelWho` that names no one.
 */
#define DUEL_NOBODY 4294967295

/**
 * What every call returns. After a failure, `duel_last_error` says more.
 */
enum DuelResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  DUEL_RESULT_OK = 0,
  DUEL_RESULT_NULL_POINTER = 1,
  /**
   * The settings make no valid battle.
   */
  DUEL_RESULT_BAD_SETTINGS = 2,
  /**
   * The duel is not waiting for a command from that entity.
   */
  DUEL_RESULT_NO_PROMPT = 3,
  /**
   * The prompt has no command at that index.
   */
  DUEL_RESULT_BAD_INDEX = 4,
  /**
   * The buffer is too short, and nothing was written to it.
   */
  DUEL_RESULT_SHORT_BUFFER = 5,
  /**
   * The bytes are cut short, damaged, or not a save of this game.
   */
  DUEL_RESULT_BAD_SAVE = 6,
  /**
   * One of the game's types cannot be saved.
   */
  DUEL_RESULT_UNSAVABLE = 7,
  /**
   * The Rust code panicked. If the duel was being played, it can now only be freed.
   */
  DUEL_RESULT_PANICKED = 8,
  /**
   * The serial is that of another prompt, as when a command is sent twice.
   */
  DUEL_RESULT_STALE = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelResult DuelResult;
#else
typedef int32_t DuelResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Where a duel stands. All but the first two are outcomes.
 */
enum DuelState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * It is ready for `duel_step`.
   */
  DUEL_STATE_ONGOING = 0,
  /**
   * It waits for `duel_choose`.
   */
  DUEL_STATE_PROMPT = 1,
  DUEL_STATE_WON = 2,
  DUEL_STATE_LOST = 3,
  /**
   * Both sides fell at once.
   */
  DUEL_STATE_DRAW = 4,
  /**
   * The last round ended with both sides up.
   */
  DUEL_STATE_TIMEOUT = 5,
  DUEL_STATE_FLED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelState DuelState;
#else
typedef int32_t DuelState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The events that this game's screen draws.
 */
enum DuelEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * An event with only an entity and a text.
   */
  DUEL_EVENT_KIND_OTHER = 0,
  /**
   * `amount` is its number.
   */
  DUEL_EVENT_KIND_ROUND_STARTED = 1,
  /**
   * `amount` is its HP, and `other` its summoner.
   */
  DUEL_EVENT_KIND_JOINED = 2,
  DUEL_EVENT_KIND_TURN_STARTED = 3,
  /**
   * `key` is the action, and `other` its target. What came of it follows.
   */
  DUEL_EVENT_KIND_ACTED = 4,
  /**
   * It lost `amount` HP. `other` is the attacker.
   */
  DUEL_EVENT_KIND_HIT = 5,
  /**
   * It regained `amount` HP.
   */
  DUEL_EVENT_KIND_HEALED = 6,
  /**
   * `key` is the status, and `amount` its strength.
   */
  DUEL_EVENT_KIND_STATUS_APPLIED = 7,
  /**
   * `key` is the status, and `amount` its strength now.
   */
  DUEL_EVENT_KIND_STATUS_CHANGED = 8,
  /**
   * `key` is the status.
   */
  DUEL_EVENT_KIND_STATUS_ENDED = 9,
  /**
   * `key` is the telegraph of something that happens at once.
   */
  DUEL_EVENT_KIND_TELEGRAPHED = 10,
  /**
   * `key` is the telegraph of its next action, and `other` that action's target.
   */
  DUEL_EVENT_KIND_ANNOUNCED = 11,
  /**
   * `other` is the announced action's new target.
   */
  DUEL_EVENT_KIND_INTENT_MOVED = 12,
  /**
   * The announced action begins.
   */
  DUEL_EVENT_KIND_INTENT_KEPT = 13,
  /**
   * The announced action will not happen.
   */
  DUEL_EVENT_KIND_INTENT_CANCELLED = 14,
  /**
   * `other` is who dealt it, if anyone did.
   */
  DUEL_EVENT_KIND_FELL = 15,
  /**
   * It fled or was dismissed.
   */
  DUEL_EVENT_KIND_LEFT = 16,
  /**
   * The view's `state` is the outcome.
   */
  DUEL_EVENT_KIND_ENDED = 17,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelEventKind DuelEventKind;
#else
typedef int32_t DuelEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum DuelSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  DUEL_SIDE_PARTY = 0,
  DUEL_SIDE_ENEMIES = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelSide DuelSide;
#else
typedef int32_t DuelSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum DuelPresence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  DUEL_PRESENCE_UP = 0,
  DUEL_PRESENCE_FALLEN = 1,
  /**
   * Alive, but out of the fight.
   */
  DUEL_PRESENCE_AWAY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelPresence DuelPresence;
#else
typedef int32_t DuelPresence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A battle, from `duel_new` or `duel_load` until `duel_free`. One thread may use it at a time.
 */
typedef struct Duel Duel;

/**
 * What a duel starts from. Only the seed may be 0.
 */
typedef struct DuelSettings {
  uint64_t seed;
  uint32_t hero_hp;
  uint32_t boss_hp;
  uint32_t round_limit;
} DuelSettings;

/**
 * An entity's id, which is never reused, and its name.
 */
typedef struct DuelWho {
  uint32_t id;
  const char *name;
} DuelWho;

/**
 * Something that happened. Its kind says which of `other`, `amount` and `key` it sets.
 */
typedef struct DuelEvent {
  DuelEventKind kind;
  /**
   * Whom it is about.
   */
  struct DuelWho entity;
  struct DuelWho other;
  int64_t amount;
  /**
   * What a shield took of a hit.
   */
  uint32_t absorbed;
  /**
   * A name by which to pick art, a sound or a translation.
   */
  const char *key;
  /**
   * Its line in the English log. Bookkeeping has none.
   */
  const char *text;
} DuelEvent;

/**
 * A status that an entity holds.
 */
typedef struct DuelStatus {
  const char *key;
  /**
   * Such as the points left in a shield.
   */
  int64_t strength;
  /**
   * The turns that it has left, or 0 if it is not counted in turns.
   */
  uint32_t turns;
  /**
   * All of that in English.
   */
  const char *text;
} DuelStatus;

/**
 * What an entity has announced as its next action.
 */
typedef struct DuelIntent {
  /**
   * The telegraph's key.
   */
  const char *key;
  /**
   * The telegraph in English.
   */
  const char *text;
  struct DuelWho target;
  /**
   * The power of each blow, before statuses and DEF.
   */
  uint32_t power;
  /**
   * 0 if it is not an attack.
   */
  uint32_t blows;
} DuelIntent;

/**
 * A combatant.
 */
typedef struct DuelEntity {
  struct DuelWho who;
  DuelSide side;
  DuelPresence presence;
  uint32_t hp;
  uint32_t max_hp;
  const struct DuelStatus *statuses;
  size_t status_count;
  /**
   * Its announced action, or null.
   */
  const struct DuelIntent *intent;
} DuelEntity;

/**
 * A legal command. `duel_choose` takes its index in the prompt.
 */
typedef struct DuelCommand {
  /**
   * The action, such as "Attack" or "Heal".
   */
  const char *key;
  struct DuelWho target;
} DuelCommand;

/**
 * A request for one entity's command.
 */
typedef struct DuelPrompt {
  struct DuelWho who;
  /**
   * Tells it from that entity's other prompts.
   */
  uint64_t serial;
  /**
   * The legal commands.
   */
  const struct DuelCommand *commands;
  size_t command_count;
} DuelPrompt;

/**
 * Everything that a screen shows. Its lists and strings belong to the duel, and last until that
 * duel's next `duel_step`, `duel_choose` or `duel_free`.
 */
typedef struct DuelView {
  DuelState state;
  /**
   * From 1, or 0 before the first round.
   */
  uint32_t round;
  /**
   * What happened in the last step or command, in order.
   */
  const struct DuelEvent *events;
  size_t event_count;
  /**
   * Everyone, as those events left them. A summoned entity is dropped once it has fallen.
   */
  const struct DuelEntity *entities;
  size_t entity_count;
  /**
   * Those who are to be given a command, in any order. Planned rounds and questions can have several.
   */
  const struct DuelPrompt *prompts;
  size_t prompt_count;
} DuelView;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Starts a duel, to be freed with `duel_free`. A failure leaves `out` as it was.
 */
DuelResult duel_new(const struct DuelSettings *settings, struct Duel **out);

/**
 * Plays one turn, or as far as its prompt. At a prompt or after the end it plays nothing, and the
 * view then has no events.
 */
DuelResult duel_step(struct Duel *duel);

/**
 * Answers the prompt that has this entity's id and this serial, with its command at `index`, and plays the
 * rest of that turn.
 */
DuelResult duel_choose(struct Duel *duel,
                       uint32_t entity,
                       uint64_t serial,
                       size_t index);

/**
 * Gives what a screen shows.
 */
DuelResult duel_view(const struct Duel *duel, struct DuelView *out);

/**
 * Gives a hash of the whole battle, which is the same on every platform.
 */
DuelResult duel_checksum(const struct Duel *duel, uint64_t *out);

/**
 * Writes a save to `buffer`, and its size to `length`. A buffer that is too short still gets the
 * size, so ask first with a capacity of 0, for which `buffer` may be null.
 */
DuelResult duel_save(const struct Duel *duel, uint8_t *buffer, size_t capacity, size_t *length);

/**
 * Resumes a save as a new duel, to be freed with `duel_free`. A failure leaves `out` as it was.
 */
DuelResult duel_load(const uint8_t *save, size_t length, struct Duel **out);

/**
 * Frees a duel, which must not be used again, whatever the result.
 */
DuelResult duel_free(struct Duel *duel);

/**
 * Gives the reason for this thread's last failure, in English. The string lasts until its next.
 */
DuelResult duel_last_error(const char **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DUEL_H */
