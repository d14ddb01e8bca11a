// Turns the bytes of a file, however an editor saved them, into UTF-8 with "\n" line ends.
#pragma once

#include <glib.h>
#include <stddef.h>

// Accepts UTF-8, UTF-16 and UTF-32, with a byte order mark or (the first two) without, and
// Latin-1 or Windows-1252, even mixed with UTF-8. Returns NULL if the bytes are not text.
GString *encoding_decode(const char *bytes, size_t length);
