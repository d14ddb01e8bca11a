// A *checkpoint* shows that the two sides of an operation are alike again where its edit ends.
//
// It is a further operation, which runs the first up to that end. There it saves the locals that
// are still needed in new fields, and returns. The fields are partners, so a proof that the
// checkpoint leaves like states shows that both sides come to the end or neither does, and with
// like states and locals. The rest is the same code, and so the whole operation runs alike.
#pragma once

#include "same/edit.h"

// Adds one to the interface and returns it, or else returns NULL.
Operation *checkpoint_add(Program *program, Interface *interface, Bisimulation *bisimulation,
                          const Operation *operation, StatementPair end);
