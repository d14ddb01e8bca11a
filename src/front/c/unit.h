// The C files of one side, linked, on their way into the intermediate form. The stages are:
//
//   parse.c       clang reads each file
//   link.c        each name is matched with its definition
//   types.c       C's types become Types and Records
//   unit.c        functions and global variables are translated when they are first needed
//   body.h        the statements and expressions of a function
//   interface.c   the claim about two such sides, in the style that calling_style.c infers
#pragma once

#include "front/c/cursor.h"
#include "front/c/load.h"
#include "front/c/roles.h"

// For each side. Several passes take quadratic time in these.
enum { C_MAX_FUNCTIONS = 1000, C_MAX_GLOBALS = 500 };

// The compiler knows each function of the library by a second name, which starts with this.
#define C_BUILTIN "__builtin_"

// A translation unit.
typedef struct CFile {
  const Source *source;
  bool is_shared; // it comes from --with, and so adds nothing to the interface
  CXTranslationUnit tree;
  GArray *declarations; // CXCursor: those at file scope
} CFile;

typedef struct CUnit {
  Program *program;
  Sources *sources;
  Diagnostics *diagnostics;
  const Source *source; // the file that the side is named after
  CXIndex index;
  GPtrArray *parsed;         // CFile: the side's own, then the shared ones
  CFile *library;            // the models of library.c, or NULL if none is needed
  GHashTable *files;         // CXFile -> Source
  GPtrArray *included;       // the real path of each header that a confined file may include too
  GPtrArray *system_folders; // real paths, each with a final slash
  GHashTable *system_files;  // CXFile -> whether it lies in one of them
  GHashTable *records;       // CXType -> Record, or NULL
  GHashTable *layouts;       // the same by a type's description, which all files share
  GHashTable *flexible;      // the Records that may have more elements than their type says
  size_t type_depth;         // of the type that is being spelled out
  bool has_deep_type;        // it has been reported

  const char *obstacle; // the first that promises.c has found to any proof, or NULL
  Location obstacle_location;
  GHashTable *words;          // the tokens outside the system's headers
  Location pasting;           // the first `##` among them, or nowhere
  GHashTable *used_functions; // the names of those that the translated code defines or mentions

  GHashTable *definitions; // of the variables at file scope: declaration -> CXCursor
  GHashTable *symbols;   // the name of an external function or variable -> CXCursor: its definition
  GHashTable *structs;   // tag -> CXCursor: its definition
  CXCursor second_main;  // or the null cursor
  GHashTable *globals;   // definition -> Global
  GArray *to_initialize; // CXCursor: the definitions of those globals
  GArray *to_protect;    // CXCursor: the const globals whose address an initializer takes
  GArray *instances;     // FunctionInstance (unit.c)
  GPtrArray *addressed;  // Function, by Function.address from 1
  GHashTable *wrappers;  // those of them that stand for a function of the library
  Record *literal;       // of its string literals, or NULL

  Roles *roles;          // of a reference, once its interface is inferred
  bool is_whole_program; // it runs from its main
  size_t lowered_functions;
  size_t global_changes; // the uses of globals that do more than read them
  int64_t exit;          // the exception that stands for the end of the process
} CUnit;

// ---- parse.c

// `reference` is NULL unless a replacement is parsed. Returns false after an error.
bool unit_parse(CUnit *unit, CFile *file, const COptions *options, const CUnit *reference);
// Whether one of its files has this real path.
bool unit_compiles(const CUnit *unit, const char *real_path);
// Whether it is none of the files that are compiled.
bool unit_is_header(const CUnit *unit, const Source *source);
// Where the user wrote it: for the body of a macro, where the macro is used.
Location unit_locate(CUnit *unit, CXSourceLocation location);
Location unit_locate_cursor(CUnit *unit, CXCursor cursor);
// Whether it stands in a header of the system. Any file can tell clang that it is one.
bool unit_is_system(CUnit *unit, CXCursor cursor);
// The same, but also for what a macro of such a header has written.
bool unit_is_spelled_by_system(CUnit *unit, CXCursor cursor);
// These strings live as long as the program.
const char *unit_name(const CUnit *unit, CXCursor cursor);
const char *unit_spell_type(const CUnit *unit, CXType type);

// ---- library.c

// Parses the models, if the files mention a function that has one.
void library_load(CUnit *unit);
// The definition of the model with this name, or the null cursor.
CXCursor library_model(const CUnit *unit, const char *name);

// ---- link.c

// Returns false after an error.
bool unit_link(CUnit *unit);
// Of a function or of a variable that is not automatic, in any file; or else the null cursor.
CXCursor unit_definition(const CUnit *unit, CXCursor declaration);
// Makes the declaration of a variable that no file defines stand for its definition.
void unit_link_outside(CUnit *unit, CXCursor declaration);
// For a struct that its file only declares, the type that another file defines.
CXType unit_complete_type(const CUnit *unit, CXType type);
// The definition of `main`, or the null cursor. Reports an error if there are two.
CXCursor unit_main(CUnit *unit);

// ---- promises.c

// Each may set `obstacle`. Lines that the preprocessor has skipped count too.
void promises_find_in_tokens(CUnit *unit, CXTranslationUnit tree, const CXToken *tokens,
                             unsigned count);
void promises_note_dependence(CUnit *unit, CXCursor where, const char *name);
// The argument of a -D.
void promises_find_in_definition(CUnit *unit, const char *definition);
// After all tokens and definitions.
void promises_find_pasted(CUnit *unit);
// For a function that is translated, and each cursor in it.
void promises_find_in_code(CUnit *unit, CXCursor cursor);
// After all the code.
void promises_find_in_declaration(CUnit *unit, CXCursor declaration);

// ---- types.c

GHashTable *type_table_new(void);

// The type of a bool, a number, a pointer or a function. For all others it is TYPE_VOID.
Type unit_type(CUnit *unit, CXType type);

// The layout of a value of this type in memory, or NULL if it has no field that is supported. What
// is not supported, such as a long double, is a gap between the fields.
Record *unit_record(CUnit *unit, CXType type);

// Whether it has an array of unknown length, or of the length 0 or 1 that older code writes for
// that.
bool unit_is_flexible(const CUnit *unit, const Record *record);
// A record of so many bytes without a type. If that would be too long or empty, of one.
const Record *unit_bytes(CUnit *unit, size_t count);
// The one field of a record that holds just such a scalar.
const Field *unit_scalar(CUnit *unit, Type type);

// A record of its own for a variable, and how many of them an array needs. NULL as above.
Record *unit_variable_record(CUnit *unit, CXType type, const char *name, Location location,
                             size_t *count);

// ---- unit.c

// Parses and links one side: the `files` (Source), and those of options->with. `reference` is NULL
// unless this is a replacement. Returns NULL after an error.
CUnit *unit_load(Program *program, Sources *sources, const GPtrArray *files,
                 const COptions *options, const CUnit *reference, Diagnostics *diagnostics);
void unit_free(CUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CUnit, unit_free)

// CXCursor: the definitions of the functions that other files can call, without `main` and those of
// shared files.
GArray *unit_exports(CUnit *unit);

enum { C_MAX_KNOWN_ARGUMENTS = 4 };

// How a function is translated for some of its calls. One that returns a `void *` often wraps
// malloc, and is translated once for each type and size that it allocates.
typedef struct CVariant {
  const Record *allocates;              // what it allocates as a `void *`, or NULL
  Operand known[C_MAX_KNOWN_ARGUMENTS]; // the first arguments, where they are constant sizes
  // Each struct is passed as the address of a copy. One that is returned is stored at a further
  // address, which is passed last.
  bool passes_structs;
  bool passes_rest; // the address of the arguments for `...` follows the parameters
} CVariant;

// The function with this definition; unit_translate gives it its statements. Without a variant it
// is as a client would call it.
const Function *unit_function(CUnit *unit, CXCursor definition, const CVariant *variant);
CXCursor unit_function_definition(const CUnit *unit, const Function *function);

// NULL if no file defines the variable, unless in a whole program, or if its type is not supported.
const Global *unit_global(CUnit *unit, CXCursor declaration);
// One of those asked for so far that a header declares, so that a client can use it; or NULL.
const Global *unit_shown_global(CUnit *unit);

// Translates all that has been asked for, and all that this needs. Returns a function that gives
// the globals their initial values.
const Function *unit_translate(CUnit *unit);

// ---- whole_program.c

#define SAFETY_CLAIM_NAME "memory safety"

// Adds the claim to the program, unless it reports an error.
void unit_claim_safety(CUnit *unit, CXCursor main, const COptions *options);

// ---- interface.c

// Adds the claim to the program, unless it reports an error. For `is_alone` see Interface.
void units_claim(CUnit *const units[SIDE_COUNT], const COptions *options, bool is_alone);
