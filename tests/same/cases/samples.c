// Growing arrays, floats and bit-fields, which no prover models. Each macro lets an address show.
#include <stdlib.h>
#include <string.h>

struct sample {
  double weight;
  int key;
  int *note;
};

struct series {
  struct sample *samples;
  int *recent;
  size_t count;
  unsigned turns : 3;
};

struct series *series_create(void) {
  struct series *s = calloc(1, sizeof *s);
  s->recent = malloc(4 * sizeof *s->recent);
  memset(s->recent, 1, 4 * sizeof *s->recent);
  return s;
}

void series_prepend(struct series *s, int key) {
  s->samples = realloc(s->samples, (s->count + 1) * sizeof *s->samples);
  memmove(s->samples + 1, s->samples, s->count * sizeof *s->samples);
  s->samples[0] = (struct sample){key / 3.0, key, s->recent};
  s->count++;
  memmove(s->recent + 1, s->recent, 3 * sizeof *s->recent);
  s->recent[0] = key;
  s->turns++;
}

int series_score(struct series *s, int ask) {
  int *flags = calloc(s->count + 2, sizeof *flags);
  if (ask == 12345 && s->count > 1) {
#if defined COPIES_BYTES
    memcpy(flags, &s->recent, sizeof *flags);
#elif defined COMPARES_BYTES
    flags[0] = memcmp(&s->recent, &s->samples, sizeof s->recent) > 0;
#elif defined CUTS_POINTER
    memset(&s->samples[0].note, 0, 1);
    flags[0] = s->samples[0].note == s->recent;
#elif defined HIDES_TYPE
    void *any = flags;
    if (s->turns)
      any = &s->recent;
    flags[0] = *(int *)any;
#endif
  }
  double sum = flags[0] + s->turns + (memcmp(s->recent, s->recent + 2, 2 * sizeof(int)) == 0);
  for (size_t i = 0; i < s->count; i++)
    sum += s->samples[i].weight;
  free(flags);
  return sum > 1.5;
}

void series_destroy(struct series *s) {
  free(s->samples);
  free(s->recent);
  free(s);
}
