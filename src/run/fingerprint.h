// 128-bit hashes that stand for states, so that a search need not keep the states that it has seen.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Start from all zeros. A fingerprint depends on addresses in this process: compare it, but never
// let its value decide an order.
typedef struct Fingerprint {
  uint64_t low;
  uint64_t high;
} Fingerprint;

static inline void fingerprint_add(Fingerprint *print, uint64_t word) {
  uint64_t low = (print->low ^ word ^ 0x243f6a8885a308d3U) * 0x9e3779b97f4a7c15U;
  uint64_t high = (print->high + word + 0x13198a2e03707344U) * 0xc2b2ae3d27d4eb4fU;
  print->low = (low ^ (low >> 32)) + print->high;
  print->high = high ^ (high >> 29) ^ (low >> 17);
}

static inline bool fingerprint_equal(Fingerprint a, Fingerprint b) {
  return a.low == b.low && a.high == b.high;
}

// Numbers fingerprints 0, 1, ... in the order in which they are first added.
typedef struct FingerprintSet FingerprintSet;

FingerprintSet *fingerprint_set_new(void);
void fingerprint_set_free(FingerprintSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FingerprintSet, fingerprint_set_free)

// Whether it is new. Its number goes to `number`, unless that is NULL.
bool fingerprint_set_add(FingerprintSet *set, Fingerprint print, size_t *number);
size_t fingerprint_set_size(const FingerprintSet *set);
