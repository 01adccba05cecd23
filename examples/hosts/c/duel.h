#ifndef DUEL_H
#define DUEL_H

/* Written by cbindgen from src/lib.rs: UPDATE_HEADER=1 cargo test -p host-c */

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/**
 * What every call returns.
 */
enum DuelResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  DUEL_RESULT_OK = 0,
  DUEL_RESULT_NULL_POINTER = 1,
  /**
   * The figures make no valid battle.
   */
  DUEL_RESULT_BAD_SETUP = 2,
  /**
   * The command is not legal now, and nothing has changed.
   */
  DUEL_RESULT_REFUSED = 3,
  DUEL_RESULT_NO_SUCH_ENTITY = 4,
  /**
   * The game's Rust code panicked. The duel can now only be freed.
   */
  DUEL_RESULT_PANICKED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelResult DuelResult;
#else
typedef int32_t DuelResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Where a duel stands.
 */
enum DuelState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  DUEL_STATE_PROMPT = 0,
  DUEL_STATE_WON = 1,
  DUEL_STATE_LOST = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DuelState DuelState;
#else
typedef int32_t DuelState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A hero, entity 0, against a boss, entity 1. One thread may use it at a time.
 */
typedef struct Duel Duel;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Starts a duel, to be freed with `duel_free`.
 *
 * # Safety
 * `out` is null or valid for writes.
 */
DuelResult duel_new(uint32_t hero_hp, uint64_t seed, struct Duel **out);

/**
 * Plays until the hero must act or the duel ends.
 *
 * # Safety
 * `out` is null or valid for writes.
 */
DuelResult duel_run(struct Duel *duel, DuelState *out);

/**
 * Answers the prompt with an attack.
 */
DuelResult duel_attack(struct Duel *duel, uint32_t target);

/**
 * Reads an entity's HP.
 *
 * # Safety
 * `out` is null or valid for writes.
 */
DuelResult duel_hp(struct Duel *duel, uint32_t entity, uint32_t *out);

/**
 * Frees a duel, which must not be used again.
 */
DuelResult duel_free(struct Duel *duel);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DUEL_H */
