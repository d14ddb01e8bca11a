// `tvla3 draw`: figures of structures, analyses, proofs and counterexamples.
#include "cli/draw.h"

#include "cli/file_jobs.h"
#include "cli/operand.h"

#include <string.h>

// A sheet with more panels than this is no use to a reader, but a folder may hold many files.
enum { SHEET_LIMIT = 36, FOLDER_LIMIT = 5000, MOST_NAMES_LISTED = 16 };

typedef enum InputKind {
  INPUT_STRUCTURES = 1,
  INPUT_CLASSIC = 2,
  INPUT_PAIRED = 4,
  INPUT_PROGRAM = 8,
  INPUT_CODE = INPUT_CLASSIC | INPUT_PAIRED | INPUT_PROGRAM,
} InputKind;

FigureSet *draw_no_such(const Drawing *drawing, const char *what, const char *name,
                        const GPtrArray *names) {
  const char *nearest =
      diagnostics_nearest_name(name, (const char *const *)names->pdata, names->len);
  g_autoptr(GString) hint = g_string_new(NULL);
  if (nearest != NULL)
    g_string_printf(hint, "; did you mean '%s'?", nearest);
  for (size_t i = 0; nearest == NULL && i < MIN(names->len, MOST_NAMES_LISTED + 1); i++)
    g_string_append_printf(hint, "%s%s", i == 0 ? "; it has " : ", ",
                           i == MOST_NAMES_LISTED ? "..." : (const char *)names->pdata[i]);
  command_error(drawing->invocation, "%s has no %s '%s'%s", drawing->invocation->operands[0], what,
                name, hint->str);
  return NULL;
}

void append_predicate_names(const Vocabulary *vocabulary, GPtrArray *names) {
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++)
    g_ptr_array_add(names, vocabulary_at(vocabulary, i)->name);
}

void draw_check_selection(const Drawing *drawing, const GPtrArray *names) {
  const Selection *selection = &drawing->settings->selection;
  const char *const *lists[] = {selection->show, selection->hide};
  for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
    for (const char *const *pattern = lists[list]; pattern != NULL && *pattern != NULL; pattern++) {
      bool matches = false;
      for (size_t i = 0; i < names->len && !matches; i++)
        matches = g_pattern_match_simple(*pattern, names->pdata[i]);
      if (!matches)
        diagnostics_warning(drawing->input->diagnostics, (Location){0},
                            "--%s '%s' matches no predicate", list == 0 ? "show" : "hide",
                            *pattern);
    }
  }
  input_print_diagnostics(drawing->invocation, drawing->input);
}

// Each option fits some kinds of input, and only one of them may say what to draw.
static bool options_fit(Drawing *drawing, InputKind kind) {
  const DrawSettings *settings = drawing->settings;
  const struct {
    const char *name;
    bool given;
    unsigned kinds;
    bool says_what;
  } options[] = {
      {"--at", settings->at != NULL, INPUT_STRUCTURES | INPUT_CODE, true},
      {"--line", settings->lines != NULL, INPUT_CODE, true},
      {"--invariant", settings->invariant, INPUT_CODE, true},
      {"--method", drawing->method != NULL, INPUT_PAIRED, !settings->cfg && !settings->invariant},
      {"--counterexample", settings->counterexample, INPUT_CODE, true},
      {"--run", settings->run != NULL, INPUT_PAIRED | INPUT_PROGRAM, true},
      {"--step", settings->step != NULL, INPUT_CODE, true},
      {"--initial", settings->initial, INPUT_CLASSIC, true},
      {"--cfg", settings->cfg, INPUT_CODE, true},
      {"--claim", settings->claim != NULL, INPUT_PAIRED, false},
      {"--encoding", settings->encoding != NULL, INPUT_PAIRED, false},
      {"--props", settings->properties != NULL, INPUT_CLASSIC, false},
      {"a second file", drawing->invocation->operand_count > 1, INPUT_CLASSIC, false},
  };
  const char *chosen = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    if (options[i].given && (options[i].kinds & kind) == 0) {
      command_error(drawing->invocation, "%s does not apply to %s, which is %s", options[i].name,
                    drawing->invocation->operands[0],
                    kind == INPUT_PAIRED    ? "a pair of classes, or the functions of C files"
                    : kind == INPUT_PROGRAM ? "a program that runs from its main"
                    : kind == INPUT_CLASSIC ? "a classic analysis"
                                            : "a file of structures");
      return false;
    }
    if (options[i].given && options[i].says_what && chosen != NULL) {
      command_error(drawing->invocation, "%s and %s ask for different figures; give one of them",
                    chosen, options[i].name);
      return false;
    }
    chosen = options[i].given && options[i].says_what ? options[i].name : chosen;
  }
  drawing->choice = chosen;
  return true;
}

// Keeps one panel, counting through all groups. Returns false after printing an error.
static bool keep_one_panel(const Drawing *drawing, FigureSet *figures, size_t number) {
  size_t count = figure_set_panel_count(figures);
  if (number > count) {
    command_error(drawing->invocation, "--structure is %zu, but this figure has %zu", number,
                  count);
    return false;
  }
  for (size_t i = figures->groups->len; i-- > 0;) {
    Group *group = figure_set_group(figures, i);
    group->omitted = 0;
    for (size_t j = group->panels->len; j-- > 0;)
      if (count-- != number)
        g_ptr_array_remove_index(group->panels, j);
    if (group->panels->len == 0)
      g_ptr_array_remove_index(figures->groups, i);
  }
  return true;
}

static void trim(const Drawing *drawing, FigureSet *figures) {
  size_t count = figure_set_panel_count(figures);
  figure_set_trim(figures, drawing->limit);
  if (figure_set_panel_count(figures) < count)
    diagnostics_warning(drawing->input->diagnostics, (Location){0},
                        "drew %zu of %zu figures; %s --limit for more",
                        figure_set_panel_count(figures), count,
                        drawing->to_folder ? "raise" : "give a folder as OUT or raise");
  input_print_diagnostics(drawing->invocation, drawing->input);
}

static InputKind input_kind(const Input *input) {
  if (input->program != NULL) {
    const GPtrArray *claims = input->program->claims;
    return claims->len > 0 && ((const Claim *)claims->pdata[0])->kind == CLAIM_SAFETY
               ? INPUT_PROGRAM
               : INPUT_PAIRED;
  }
  return input_is_structures(input->source->name) ? INPUT_STRUCTURES : INPUT_CLASSIC;
}

// NULL after printing an error.
static Input *load(Drawing *drawing) {
  const char *const *methods = drawing->settings->methods;
  InputOptions options = drawing->invocation->input;
  if (methods != NULL && methods[1] != NULL)
    options.methods = methods;
  else if (methods != NULL)
    drawing->method = methods[0];
  return operand_load(drawing->invocation, &options);
}

static int draw(const Invocation *invocation, const void *options) {
  const DrawSettings *settings = options;
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Watchdog) watchdog = watchdog_new(invocation);
  Drawing drawing = {
      .invocation = invocation, .settings = settings, .budget = budget, .watchdog = watchdog};
  if (!draw_check_output(&drawing))
    return verdict_exit_status(VERDICT_ERROR);
  drawing.limit = settings->limit > 0 ? settings->limit
                  : drawing.to_folder ? FOLDER_LIMIT
                                      : SHEET_LIMIT;
  g_autoptr(Input) input = drawing.input = load(&drawing);
  if (input == NULL || !options_fit(&drawing, input_kind(input)))
    return verdict_exit_status(VERDICT_ERROR);
  g_autoptr(FigureSet) figures = input_kind(input) == INPUT_PAIRED    ? draw_paired(&drawing)
                                 : input_kind(input) == INPUT_PROGRAM ? draw_program(&drawing)
                                 : input_kind(input) == INPUT_CLASSIC ? draw_classic(&drawing)
                                                                      : draw_structures(&drawing);
  input_print_diagnostics(invocation, input);
  bool picks_panel = settings->structure > 0 && settings->step == NULL;
  if (figures == NULL || (picks_panel && !keep_one_panel(&drawing, figures, settings->structure)))
    return verdict_exit_status(drawing.incomplete ? VERDICT_UNKNOWN : VERDICT_ERROR);
  trim(&drawing, figures);
  if (!draw_write(&drawing, figures))
    return verdict_exit_status(VERDICT_ERROR);
  return drawing.incomplete ? verdict_exit_status(VERDICT_UNKNOWN) : 0;
}

static int run_draw(const Invocation *invocation, const void *settings) {
  return file_job_run_alone(invocation, draw, settings);
}

static const char *const formats[] = {"dot", "svg", "pdf", "png", "tikz", NULL};
static const char *const palettes[] = {"grey", "colour", "gray", "color", NULL};
static const char *const layouts[] = {"auto", "list", "tree", "graph", NULL};
static const char *const encodings[] = {"fused", "two-heap", NULL};

static const Option option_table[] = {
    {OPTION("output", OPTION_PATH, DrawSettings, output), "OUT",
     "a .dot, .svg, .pdf, .png or .tex file, or a folder for one file per structure", .letter = 'o',
     .required = true},
    {OPTION("format", OPTION_CHOICE, DrawSettings, format), NULL,
     "the format, if OUT has no suffix (default: svg)", .choices = formats},
    {OPTION("at", OPTION_LIST, DrawSettings, at), "LOCATION",
     "draw the structures at a location; '*' is all of them"},
    {OPTION("line", OPTION_LIST, DrawSettings, lines), "[FILE:]N",
     "draw the structures before a source line"},
    {OPTION("invariant", OPTION_FLAG, DrawSettings, invariant), NULL,
     "draw the structures between calls, or at a classic program's loop heads"},
    {OPTION("method", OPTION_LIST, DrawSettings, methods), "NAME",
     "draw the invariant of a method's loops; given several times, choose the interface as for "
     "check"},
    {OPTION("counterexample", OPTION_FLAG, DrawSettings, counterexample), NULL,
     "draw a refuting run call by call, or the structures of the messages"},
    {OPTION("run", OPTION_TEXT, DrawSettings, run), "CALLS",
     "draw both heaps after each of these calls"},
    {OPTION("step", OPTION_TEXT, DrawSettings, step), "WHERE",
     "draw an action stage by stage; WHERE is a location, an action or a line"},
    {OPTION("initial", OPTION_FLAG, DrawSettings, initial), NULL,
     "draw the structures of INPUT.tvs"},
    {OPTION("cfg", OPTION_FLAG, DrawSettings, cfg), NULL, "draw the control-flow graph"},
    {OPTION("structure", OPTION_COUNT, DrawSettings, structure), "N",
     "draw only the Nth structure, or apply --step to it", .minimum = 1},
    {OPTION("limit", OPTION_COUNT, DrawSettings, limit), "N",
     "draw at most N structures (default: 36, or 5000 in a folder)", .minimum = 1, .maximum = 1e6},
    {OPTION("show", OPTION_LIST, DrawSettings, selection.show), "PREDICATE",
     "also draw this predicate; * and ? are wildcards"},
    {OPTION("hide", OPTION_LIST, DrawSettings, selection.hide), "NAME",
     "leave out this predicate, field or variable"},
    {OPTION("palette", OPTION_CHOICE, DrawSettings, palette), NULL,
     "the figure's inks (default: grey)", .choices = palettes},
    {OPTION("layout", OPTION_CHOICE, DrawSettings, layout), NULL, "how to place the nodes",
     .choices = layouts},
    {OPTION("no-legend", OPTION_FLAG, DrawSettings, no_legend), NULL, "leave out the legend"},
    {OPTION("no-captions", OPTION_FLAG, DrawSettings, no_captions), NULL,
     "leave out titles and captions"},
    {OPTION("claim", OPTION_TEXT, DrawSettings, claim), "CLASS",
     "draw the claim about this subtype (default: the first)"},
    {OPTION("encoding", OPTION_CHOICE, DrawSettings, encoding), NULL, "as for check",
     .choices = encodings},
    {OPTION("props", OPTION_LIST, DrawSettings, properties), "FILE", "as for check"},
    {0},
};

static const Example examples[] = {
    {"tvla3 draw examples/dll_sll.tvp -o invariant.pdf",
     "Draw what holds between calls, or the counterexample if there is one."},
    {"tvla3 draw examples/dll_sll.tvp --method remove -o remove/",
     "Write a file for each structure at the loop heads of a method."},
    {"tvla3 draw --reference examples/c/sll.c examples/c/dll.c -DBUG -o bug.svg",
     "Draw the calls that tell two C files apart."},
    {"tvla3 draw reverse.tvp list.tvs --step L3 -o step.tex",
     "Show focus, coerce, update and blur on one structure, as TikZ."},
    {"tvla3 draw list.tvs --show 'r[*]' --palette colour -o list.svg",
     "Draw the structures of a file, with their reachability predicates."},
    {0},
};

const Command command_draw = {
    .name = "draw",
    .operands = "FILE [INPUT.tvs]",
    .summary = "draw structures, invariants, counterexamples and the stages of an action",
    .description =
        "FILE is a C file, alone or with its --reference, a paired file, a classic analysis or "
        "a .tvs file. With no option that "
        "says what to draw, the figure shows what stands behind the verdict.\n"
        "Only pointer fields and variables are drawn, unless --show adds more. The exit "
        "status is 0 whatever the verdict, 2 if there is nothing to draw, and 3 if "
        "--timeout or --memory cut the work short.",
    .examples = examples,
    .minimum_operands = 1,
    .maximum_operands = 2,
    .shared = SHARED_PREPROCESS | SHARED_INPUT | SHARED_LIMITS | SHARED_JOBS,
    .options = option_table,
    .settings_size = sizeof(DrawSettings),
    .run = run_draw,
};
