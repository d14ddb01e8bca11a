// What `check` keeps of one claim for --dot and --html: the structures behind its verdict.
//
// An exhibit copies what it needs, so it may outlive the proof and the sources. Different exhibits
// may be filled at the same time by different threads. The functions that add accept NULL.
#pragma once

#include "base/source.h"
#include "base/verdict.h"

typedef struct Album Album;
typedef struct Claim Claim;
typedef struct Exhibit Exhibit;
typedef struct Fixpoint Fixpoint;
typedef struct Proof Proof;
typedef struct Replay Replay;

// With `explorable` it keeps the structures of every source line, as a report needs them.
Exhibit *exhibit_new(bool explorable);
void exhibit_free(Exhibit *exhibit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exhibit, exhibit_free)

void exhibit_add_analysis(Exhibit *exhibit, const Fixpoint *fixpoint);
// Complete or not.
void exhibit_add_proof(Exhibit *exhibit, const Proof *proof);
void exhibit_add_counterexample(Exhibit *exhibit, const Replay *replay);
// The sources of the classes that the claim compares.
void exhibit_add_claim(Exhibit *exhibit, const Claim *claim);

// Moves the figures of the proofs and runs that were added into one album, which may be empty.
Album *exhibit_take_figures(Exhibit *exhibit);

// `text` is what `check` printed about the claim. A report shows `source` if nothing was added.
void exhibit_conclude(Exhibit *exhibit, const Source *source, const char *name, Verdict verdict,
                      const char *text);

// Each appends a whole file for an array of concluded exhibits. One thread at a time.
void exhibits_format_dot(const GPtrArray *exhibits, GString *out);
void exhibits_format_html(const GPtrArray *exhibits, GString *out);
