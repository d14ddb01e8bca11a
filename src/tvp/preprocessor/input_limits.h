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
  LIMIT_TOKENS = 8000000,       // of a TVP or TVS text
  LIMIT_NESTING = 2000,         // of formulas, sets, names and foreach
  LIMIT_NAME_BYTES = 4096,
  LIMIT_ARITY = 8,
  LIMIT_FREE_VARIABLES = 32,
  LIMIT_PREDICATES = 100000,
  LIMIT_INTS = 1000,
  LIMIT_EXPANSION_STEPS = 10000000, // set members, foreach rounds and formula nodes of a program
  LIMIT_INPUT_BYTES = 1 << 30,      // that the structures of a TVS file take in memory
  LIMIT_READER_ERRORS = 25,         // a reader gives up after so many
};
