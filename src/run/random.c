// A lagged Fibonacci generator, whose history is filled by that of Park and Miller.
#include "run/random.h"

enum { SHORT_LAG = 3, DISCARDED = 10 * RANDOM_LONG_LAG, MULTIPLIER = 16807 };

RandomStream random_stream_start(uint32_t seed) {
  RandomStream stream = {.history = {seed ? seed : 1}, .position = SHORT_LAG};
  for (size_t i = 1; i < RANDOM_LONG_LAG; i++) {
    const int64_t rest = MULTIPLIER * (int64_t)(int32_t)stream.history[i - 1] % INT32_MAX;
    stream.history[i] = (uint32_t)(rest < 0 ? rest + INT32_MAX : rest);
  }
  for (size_t i = 0; i < DISCARDED; i++)
    random_stream_next(&stream);
  return stream;
}

int32_t random_stream_next(RandomStream *stream) {
  uint32_t *oldest = &stream->history[stream->position % RANDOM_LONG_LAG];
  *oldest += stream->history[(stream->position++ - SHORT_LAG) % RANDOM_LONG_LAG];
  return (int32_t)(*oldest >> 1);
}
