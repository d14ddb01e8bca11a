// How much input the readers accept. Each limit is far above real use, and keeps a mistake, such as
// a macro that doubles itself, from costing more than a moment. doc/limits.md lists them.
#pragma once

enum {
  LIMIT_INCLUDE_DEPTH = 100,
  LIMIT_INCLUDES = 10000,
  LIMIT_PREPROCESSED_BYTES = 256 << 20, // both read and produced
  LIMIT_MACRO_PARAMETERS = 127,
  LIMIT_MACRO_NESTING = 200,    // macro calls within arguments; brackets in an #if
  LIMIT_MACRO_TOKENS = 4000000, // tokens that all macro calls of a file handle
  LIMIT_READER_ERRORS = 25,     // a reader gives up after so many
};
