// The client's callbacks, strings and buffers in a test (ir/client_values.h). The callbacks answer
// as run/callbacks.c does.
#include "ir/words.h"
#include "report/c_test_writer.h"
#include "run/callbacks.h"

const char *test_string(TestWriter *writer, const GString *text) {
  g_autoptr(GString) literal = g_string_new(NULL);
  c_string_format(text->str, text->len, literal);
  return test_text(writer, "%s", literal->str);
}

const char *test_word(TestWriter *writer, Value word) {
  g_autoptr(GString) text = g_string_new(NULL);
  word_spell(word, text);
  return word == 0 ? "NULL" : test_string(writer, text);
}

// ---- Callbacks

static void write_printing(const Callback *callback, GString *out) {
  g_string_append_printf(out, "  tvla3_print(\"%s(\");\n", callback->name);
  for (size_t i = 0; i < callback->arity; i++) {
    const Type type = callback->parameters[i];
    g_string_append(out, i > 0 ? "  tvla3_print(\", \");\n" : "");
    g_string_append_printf(out,
                           type.kind == TYPE_ADDRESS ? "  tvla3_print(\"%%s\", (char *)a%zu);\n"
                           : type.kind == TYPE_DATA
                               ? "  tvla3_print(a%1$zu ? \"d%%jd\" : \"NULL\", (intmax_t)a%1$zu);\n"
                           : type.is_unsigned ? "  tvla3_print(\"%%ju\", (uintmax_t)a%zu);\n"
                                              : "  tvla3_print(\"%%jd\", (intmax_t)a%zu);\n",
                           i);
  }
  g_string_append(out, "  tvla3_print(\")\\n\");\n");
}

static void write_answer(const Callback *callback, const char *name, GString *out) {
  const char *key = callback->parameters[0].kind == TYPE_DATA ? "ITEM_KEY" : "INT_KEY";
  if (callback_has_context(callback))
    g_string_append_printf(out, "  EXPECT(a%zu == %s_context);\n", callback->arity - 1, name);
  if (callback->parameters[0].kind == TYPE_DATA)
    g_string_append_printf(out, "  EXPECT(a0 != NULL%s);\n",
                           callback_has_sample(callback) ? "" : " && a1 != NULL");
  if (callback_has_sample(callback))
    g_string_append_printf(out, "  return ((intptr_t)a0 & 1) == %s_parity;\n", name);
  else
    g_string_append_printf(out, "  return tvla3_order(%s(a0), %s(a1))%s;\n", key, key,
                           callback->kind == CALLBACK_EQUALITY ? " == 0" : "");
}

static const char *declare_callback(TestWriter *writer, const Callback *callback) {
  const char *name = g_hash_table_lookup(writer->declared, callback);
  if (name)
    return name;
  name = test_new_name(writer, test_text(writer, "%s_callback", callback->name));
  g_hash_table_insert(writer->declared, (Callback *)callback, (char *)name);
  GString *out = writer->declarations;
  g_string_append_c(out, '\n');
  if (callback_has_context(callback))
    g_string_append_printf(out, "static void *%s_context;\n", name);
  if (callback_has_sample(callback))
    g_string_append_printf(out, "static int %s_parity; // of what it accepts\n", name);
  g_string_append_printf(out, "static %s(%s", test_declarator(writer, callback->result, name),
                         callback->arity == 0 ? "void" : "");
  for (size_t i = 0; i < callback->arity; i++)
    g_string_append_printf(
        out, "%s%s", i > 0 ? ", " : "",
        test_declarator(writer, callback->parameters[i], test_text(writer, "a%zu", i)));
  g_string_append(out, ") {\n");
  if (callback->kind == CALLBACK_VISITOR)
    write_printing(callback, out);
  if (callback->kind == CALLBACK_DESTRUCTOR)
    g_string_append_printf(out, "  tvla3_destroy(\"%s\", a0);\n", callback->name);
  if (callback->result.kind != TYPE_VOID)
    write_answer(callback, name, out);
  g_string_append(out, "}\n\n");
  return name;
}

const char *test_callback(TestWriter *writer, const Callback *callback, Value context,
                          Value sample) {
  const char *name = declare_callback(writer, callback);
  if (callback_has_context(callback))
    test_add_line(writer, "%s_context = %s;", name, test_constant(writer, CLIENT_ITEM, context));
  if (callback_has_sample(callback))
    test_add_line(writer, "%s_parity = %d;", name, (int)(sample & 1));
  return name;
}

void test_expect_destructions(TestWriter *writer) {
  GArray *const *destroyed = writer->pair->destroyed;
  g_autoptr(GString) text = g_string_new(NULL);
  destructions_format(destroyed[SIDE_SUPER], text);
  if (destroyed[SIDE_SUPER]->len + destroyed[SIDE_SUB]->len > 0)
    test_add_line(writer, "EXPECT_DESTROYED(%s);", test_string(writer, text));
}

// ---- Strings

// One that lasts for the call is freed after it, so that the sanitizer sees a later use.
const char *test_string_argument(TestWriter *writer, Storage storage, Value word) {
  if (storage != STORAGE_STATIC)
    return test_text(writer, "%s(%s)", storage == STORAGE_MALLOC ? "tvla3_give" : "tvla3_lend",
                     test_word(writer, word));
  const char *name = test_new_name(writer, "word");
  g_string_append_printf(writer->variables, "  static char %s[] = %s;\n", name,
                         test_word(writer, word));
  return name;
}
