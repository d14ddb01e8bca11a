// Plug-ins: the parts of tvla3 that call a large library, so that only a run that needs the library
// waits for it to load, or requires it to be there.
//
// The plug-in NAME is the shared object NAME.so. It is linked against its library in the ordinary
// way, may call any function of libtvla3.a, and exports one table of functions, NAME_plugin.
// Makefile.am has the recipe.
#pragma once

#include <glib.h>

#define PLUGIN_ERROR (g_quark_from_static_string("tvla3-plugin"))

// Marks the table: PLUGIN_EXPORT const Painter painter_plugin = {...};
#define PLUGIN_EXPORT __attribute__((visibility("default")))

// The table of the plug-in, which stays loaded until the process ends. Any thread may call this.
// On failure it returns NULL, and the message says to install the Debian package `package`.
const void *plugin_load(const char *name, const char *package, GError **error);
