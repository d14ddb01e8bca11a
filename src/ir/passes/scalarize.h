// Scalar replacement of objects: each field of an object becomes a local.
//
// The pass follows which object or exception each variable holds, and writes a statement once for
// each way in which it can be reached. So it decides every test on them, and every fault of one.
//
// The objects that last from call to call are those that the constructors leave in the receiver's
// fields, and each call must leave them in place. (If the client passes objects, like ones will
// do.) They are listed in SubtypeClaim.objects, and the locals for their fields have Local.object
// set. Afterwards a function touches objects only here:
//
// - If it takes one, it first tests whether that is the receiver, and has a body for each case.
// - A body starts by loading the fields of the lasting objects into their locals.
// - It ends by storing them back, after creating the objects that are new to the client. A
// destructor
//   also frees the objects with STORAGE_MALLOC. A final exception skips all that.
// - If the run has lost an object with STORAGE_MALLOC, it ends by creating one that nothing keeps.
// - What it returns is null, the receiver, the parameter or a new object. What it throws is a
//   constant.
//
// Each body of an operation has one statement for each way to end, so that what follows a call is
// not repeated for each `return`.
#pragma once

#include "ir/claim.h"

// The entry functions must be inlined, and in the core.
void scalarize_objects(Program *program, SubtypeClaim *claim);
