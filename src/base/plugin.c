// Loads plug-ins with GModule.
#include "base/plugin.h"

#include "base/files.h"

#include <gmodule.h>
#include <pthread.h>

// GModule counts the openings of a file, so the library is loaded once. The binding is local, since
// two plug-ins may bring different copies of one library: LLVM is linked against a Z3 of its own.
static const void *open_table(const char *path, const char *symbol, char **reason) {
  // The lock covers the libraries' initialisers. The dynamic linker holds one too, but
  // ThreadSanitizer sees neither that nor a GMutex.
  static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&loading);
  void *table = NULL;
  GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (module)
    g_module_make_resident(module);
  if (!module || !g_module_symbol(module, symbol, &table))
    *reason = g_strdup(g_module_error());
  pthread_mutex_unlock(&loading);
  return table;
}

const void *plugin_load(const char *name, const char *package, GError **error) {
  g_autofree char *folder = files_plugin_dir();
  g_autofree char *path = g_strdup_printf("%s/%s.so", folder, name);
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_set_error(error, PLUGIN_ERROR, 0,
                "tvla3 was built without its plug-in '%s'; install %s (the name on Debian) and "
                "rebuild tvla3",
                name, package);
    return NULL;
  }
  g_autofree char *symbol = g_strconcat(name, "_plugin", NULL);
  g_autofree char *reason = NULL;
  const void *table = open_table(path, symbol, &reason);
  if (!table)
    g_set_error(error, PLUGIN_ERROR, 0,
                "the plug-in '%s' cannot be loaded (%s); install %s (the name on Debian)", name,
                reason, package);
  return table;
}
