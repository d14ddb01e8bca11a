// Z3, loaded on demand.
#include "smt/z3_loader.h"

static Z3 *fail(GError **error, const char *why) {
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "this needs Z3, but %s", why);
  return NULL;
}

#ifdef HAVE_Z3_H
#include <dlfcn.h>
#include <pthread.h>

// The library is never closed: Z3 keeps global state that other contexts may share.
static void *open_library(void) {
  const char *chosen = g_getenv("TVLA3_Z3");
  if (chosen && *chosen)
    return dlopen(chosen, RTLD_LAZY);
  static const char *const names[] = {"libz3.so.4", "libz3.so", "libz3.dylib"};
  void *library = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(names) && !library; i++)
    library = dlopen(names[i], RTLD_LAZY);
  return library;
}

static bool find_functions(Z3 *z3, void *library) {
  bool complete = true;
#define FIND(name) complete &= (z3->name = (__typeof__(z3->name))dlsym(library, "Z3_" #name)) != 0;
  Z3_FUNCTIONS(FIND)
#undef FIND
  return complete;
}

Z3 *z3_open(GError **error) {
  // dlopen runs Z3's initialisers under a lock of its own, which ThreadSanitizer cannot see.
  static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&loading);
  void *library = open_library();
  pthread_mutex_unlock(&loading);
  if (!library)
    return fail(error, "its library cannot be loaded; install it (on Debian: libz3-dev)");
  g_autofree Z3 *z3 = g_new0(Z3, 1);
  if (!find_functions(z3, library))
    return fail(error, "its library is too old; install version 4.8 or later");
  Z3_config config = z3->mk_config();
  z3->context = z3->mk_context(config);
  z3->del_config(config);
  // The default handler exits. Without one, a check that fails answers unknown.
  Z3_CALL(z3, set_error_handler, NULL);
  return g_steal_pointer(&z3);
}

void z3_close(Z3 *z3) {
  if (z3)
    z3->del_context(z3->context);
  g_free(z3);
}

void z3_solver_set(const Z3 *z3, Z3_solver solver, const char *parameter, unsigned value) {
  Z3_params parameters = z3->mk_params(z3->context);
  Z3_CALL(z3, params_inc_ref, parameters);
  Z3_CALL(z3, params_set_uint, parameters, Z3_CALL(z3, mk_string_symbol, parameter), value);
  Z3_CALL(z3, solver_set_params, solver, parameters);
  Z3_CALL(z3, params_dec_ref, parameters);
}

Z3_solver z3_solver_new(const Z3 *z3, unsigned effort, double seconds) {
  Z3_solver solver = z3->mk_simple_solver(z3->context);
  Z3_CALL(z3, solver_inc_ref, solver);
  z3_solver_set(z3, solver, "rlimit", effort);
  if (seconds * 1000 < G_MAXINT)
    z3_solver_set(z3, solver, "timeout", (unsigned)MAX(seconds * 1000, 1));
  return solver;
}

#else

Z3 *z3_open(GError **error) {
  return fail(error, "tvla3 was built without it; install it (on Debian: libz3-dev) and rebuild");
}

void z3_close(Z3 *z3) {
  (void)z3;
}

#endif
