// Random C programs without undefined behaviour, in the manner of Csmith (Yang and others, 2011).
#pragma once

#include <glib.h>

// A file with global variables of many types, and with the functions `long f0(int, int)` and so on,
// which change them, print, and return a checksum. The caller frees it.
char *generate_program(GRand *random, size_t functions);
