// Infers how a client calls the functions of the reference.
#pragma once

#include "front/c/unit.h"
#include "ir/client.h"

// `functions` are the reference's. Only Super's side of the result is filled in, without `start`.
Client *infer_client(CUnit *unit, const GPtrArray *functions);
