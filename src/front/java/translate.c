#include "front/java/translate.h"

#include "front/java/interface.h"

typedef struct JavaJob {
  Sources *sources;

  const JavaOptions *options;
  Diagnostics *diagnostics;
  const JavaLibrary *library;
  const JavaOperand *operands[SIDE_COUNT];
  CaughtFaults caught[SIDE_COUNT];
} JavaJob;

static bool is_intact(const JavaJob *job, const JavaSide *side) {
  if (side->error)
    diagnostics_error(job->diagnostics, (Location){0}, "%s", side->error->message);
  return !side->error;
}

static JavaClass *find_class(const JavaJob *job, JavaSide *side, Side which) {
  const JavaOperand *operand = job->operands[which];
  JavaClass *class = side_class(side, operand->class);
  const Location at = operand->declaration;
  if (!is_intact(job, side))
    return NULL;
  if (!class)
    diagnostics_error(job->diagnostics, at,
                      "'%s' extends or implements a class that is neither in the JDK's module "
                      "java.base nor on the --class-path",
                      operand->name);
  else if (class->file->flags & (ACCESS_ABSTRACT | ACCESS_INTERFACE))
    diagnostics_error(job->diagnostics, at, "%s is abstract, so a client cannot create it",
                      class->record->name);
  else
    return class;
  return NULL;
}

// A side is named after its class, unless the two would then be equal, as a submission's often is.
static bool are_namesakes(const JavaPair *pair) {
  return g_str_equal(pair->classes[SIDE_SUPER]->record->name,
                     pair->classes[SIDE_SUB]->record->name);
}

static void name_sides(Program *program, JavaPair *pair) {
  static const char *const roles[] = {[SIDE_SUPER] = "reference", [SIDE_SUB] = "replacement"};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autofree char *type = descriptor_of_class(pair->classes[side]->name);
    g_autofree char *full = descriptor_spell(type);
    pair->names[side] = are_namesakes(pair) ? roles[side] : pair->classes[side]->record->name;
    pair->client->classes[side] = program_name(program, "%s", full);
  }
}

static char *name_claim(const JavaJob *job, const JavaPair *pair) {
  return are_namesakes(pair)
             ? g_strdup_printf("%s <: %s", job->operands[SIDE_SUB]->name,
                               job->operands[SIDE_SUPER]->name)
             : g_strdup_printf("%s <: %s", pair->names[SIDE_SUB], pair->names[SIDE_SUPER]);
}

static bool claim_pair(const JavaJob *job, Program *program, JavaPair *pair) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    pair->sides[side]->passes_nulls = job->options->nulls;
    if (!is_intact(job, pair->sides[side]) ||
        !(pair->classes[side] = find_class(job, pair->sides[side], side)))
      return false;
  }
  name_sides(program, pair);
  if (!pair_infer_calls(pair, job->options, job->diagnostics))
    return false;
  Claim *claim = claim_new(CLAIM_SUBTYPE, pair->classes[SIDE_SUB]->record->location);
  claim->subtype->interface = pair_write_drivers(pair);
  claim->name = name_claim(job, pair);
  g_ptr_array_add(program->claims, claim);
  return is_intact(job, pair->sides[SIDE_SUPER]) && is_intact(job, pair->sides[SIDE_SUB]);
}

static Program *translate(JavaJob *job) {
  g_autoptr(Program) program = program_new();
  program->is_dynamically_typed = true;
  g_autoptr(GArray) calls = g_array_new(false, false, sizeof(JavaCall));
  JavaPair pair = {.calls = calls, .client = g_new(ObjectClient, 1)};
  *pair.client = (ObjectClient){.calls = g_ptr_array_new_with_free_func(g_free),
                                .passes_nulls = job->options->nulls};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    pair.sides[side] =
        side_new(program, job->sources, job->library, job->operands[side], &job->caught[side]);
  const bool has_claim = claim_pair(job, program, &pair);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    side_free(pair.sides[side]);
  object_client_free(pair.client);
  return has_claim ? g_steal_pointer(&program) : NULL;
}

Program *java_translate(const JavaLibrary *library, const JavaOperand *const operands[SIDE_COUNT],
                        const JavaOptions *options, Sources *sources, Diagnostics *diagnostics) {
  JavaJob job = {sources, options, diagnostics, library,
                 .operands = {operands[SIDE_SUPER], operands[SIDE_SUB]}};
  for (;;) {
    const CaughtFaults before[] = {job.caught[SIDE_SUPER], job.caught[SIDE_SUB]};
    Program *program = translate(&job);
    if (!program || memcmp(before, job.caught, sizeof before) == 0)
      return program;
    program_free(program);
  }
}
