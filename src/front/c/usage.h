// What the statements of a function tell about how it is meant to be called. Parameters are
// numbered as locals, from 1.
#pragma once

#include "ir/program.h"

// Whether a record can lead back to one of its kind.
bool record_is_recursive(const Record *record);
// The same, or it has a member that can, as with intrusive links.
bool record_has_links(const Record *record);
// Whether following pointers from `from` can lead to a `to`.
bool record_leads_to(const Record *from, const Record *to);

// Each of these looks into all that the function calls.
bool function_writes_heap(const Function *function);
bool function_frees(const Function *function);
// It does, and stores nothing, so what led to the blocks is left dangling.
bool function_only_frees(const Function *function);
// Such a record, or with NULL any.
bool function_allocates(const Function *function, const Record *record);
// Whether it stores through a pointer, and loads nothing from such a record.
bool function_only_fills(const Function *function, const Record *record);
bool function_loads_from(const Function *function, const Record *record);
bool function_loads(const Function *function, const Field *field);
bool function_stores_to(const Function *function, const Field *field);
// Whether a pointer to such a record may be kept, cast or indexed.
bool function_keeps_or_indexes(const Function *function, const Record *record);

// Whether some `return` has a value.
bool function_returns_value(const Function *function);
// Whether the parameter is compared with null.
bool function_tests_for_null(const Function *function, size_t parameter);
// It is, or is given to `free`, and not just in order to fail, as with `assert(list)`.
bool function_allows_null(const Function *function, size_t parameter);
// The same for the pointer that the parameter points to.
bool function_allows_null_behind(const Function *function, size_t parameter);
// Whether it may store null through the parameter.
bool function_clears(const Function *function, size_t parameter);
// Whether it is compared with another pointer of its type.
bool function_compares_with_its_like(const Function *function, size_t parameter);
// Whether it links the node in as a new one: it never reads its links, looks for it or frees it.
bool function_adopts(const Function *function, size_t parameter);
// Whether what the parameter points to is freed on some path.
bool function_may_destroy(const Function *function, size_t parameter);
// Whether it may read a field of the record that the parameter points to, before it has set it.
bool function_reads_first(const Function *function, size_t parameter, const Record *record);
// Whether what a parameter points to is freed on every path. With `is_indirect` the parameter is
// the address of that pointer.
bool function_destroys(const Function *function, size_t parameter, bool is_indirect);
