// Fuzzes the reader of class files, with the translation of their code and a few runs of it.
//
// An input is class files one after the other. The first is compared with itself.
#include "harness.h"

#include "base/files.h"
#include "front/java/jvm.h"
#include "front/java/translate.h"
#include "search/search.h"

#include <string.h>

static const char MAGIC[] = "\xca\xfe\xba\xbe";

static const JavaLibrary *open_library(void) {
  static JavaLibrary library;
  if (!library.class_path) {
    g_autofree char *jdk = jdk_find(), *plugins = files_plugin_dir();
    g_autofree char *models = g_build_filename(plugins, "java-models.jar", NULL);
    g_autofree char *module = g_build_filename(jdk, "jmods", "java.base.jmod", NULL);
    library = (JavaLibrary){class_store_open(models, NULL), class_store_open(module, NULL),
                            g_ptr_array_new()};
    if (!library.models || !library.jdk)
      g_error("this fuzzer needs %s and %s", models, module);
  }
  return &library;
}

static void add_class(JavaOperand *operand, const uint8_t *start, size_t length) {
  g_autoptr(GBytes) bytes = g_bytes_new(start, length);
  g_autoptr(ClassFile) file = class_file_read(bytes, NULL);
  if (file)
    class_store_add(operand->compiled, file->name, bytes);
  if (file && !operand->class)
    operand->class = g_strdup(file->name);
}

static void run_briefly(const Program *program) {
  const Claim *claim = program->claims->pdata[0];
  g_autoptr(Budget) budget = budget_new(0.01, 0);
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim->subtype, budget);
  search_result_free(search_run(problem, &(SearchOptions){.depth = 2, .runs = 2}, budget));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(JavaOperand) operand = java_operand_new("input");
  for (size_t start = 0, end = 1; start < length; start = end++) {
    const uint8_t *next = memmem(bytes + end, length - end, MAGIC, strlen(MAGIC));
    end = next ? (size_t)(next - bytes) : length;
    add_class(operand, bytes + start, end - start);
  }
  if (!operand->class)
    return 0;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  const JavaOperand *operands[] = {operand, operand};
  g_autoptr(Program) program =
      java_translate(open_library(), operands, &(JavaOptions){0}, sources, diagnostics);
  g_assert((program != NULL) == (diagnostics_error_count(diagnostics) == 0));
  if (program)
    run_briefly(program);
  return 0;
}
