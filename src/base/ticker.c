#include "base/ticker.h"

struct Ticker {
  void (*tick)(void *data);
  void *data;
  GAsyncQueue *stop; // any message ends the thread
  GThread *thread;   // or NULL
};

static void *keep_ticking(void *data) {
  Ticker *ticker = data;
  while (!g_async_queue_timeout_pop(ticker->stop, TICK_MILLISECONDS * G_TIME_SPAN_MILLISECOND))
    ticker->tick(ticker->data);
  return NULL;
}

Ticker *ticker_new(void (*tick)(void *data), void *data) {
  Ticker *ticker = g_new(Ticker, 1);
  *ticker = (Ticker){tick, data, g_async_queue_new(), NULL};
  ticker->thread = g_thread_try_new("ticker", keep_ticking, ticker, NULL);
  return ticker;
}

void ticker_free(Ticker *ticker) {
  g_async_queue_push(ticker->stop, ticker);
  if (ticker->thread)
    g_thread_join(ticker->thread);
  g_async_queue_unref(ticker->stop);
  g_free(ticker);
}
