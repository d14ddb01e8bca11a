// Loads classes, and gives each its record (JVMS 5.3).
#include "front/java/side.h"

#include "base/each.h"

#include <string.h>

// Of loading a class for another, so that a chain of them cannot exhaust the stack.
enum { MAX_HIERARCHY_DEPTH = 300 };

void side_report_damage(JavaSide *side, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!side->error)
    side->error = g_error_new_valist(CLASS_FILE_ERROR, 0, format, arguments);
  va_end(arguments);
}

// ---- Types

Type side_type(const JavaSide *side, const char *type) {
  switch (*type) {
  case 'V':
    return (Type){.kind = TYPE_VOID};
  case 'Z':
    return JAVA_BOOLEAN;
  case 'J':
    return JAVA_LONG;
  case 'F':
  case 'D':
    return (Type){.kind = TYPE_INT, .bits = *type == 'F' ? 32 : 64, .is_float = true};
  case 'L':
  case '[':
    if (descriptor_names(type, "tvla3/Text"))
      return TEXT_TYPE;
    return descriptor_names(type, "tvla3/Datum") ? (Type){.kind = TYPE_DATA} : side->reference;
  default:
    return JAVA_INT;
  }
}

const Field *side_element(const JavaSide *side, char type) {
  const char held = type == '[' ? 'L' : strchr("ZBCS", type) ? 'I' : type;
  return g_hash_table_lookup(side->elements, GINT_TO_POINTER(held));
}

bool java_class_extends(const JavaClass *class, const JavaClass *base) {
  return class_extends(class->record, base->record);
}

bool java_class_is(JavaSide *side, const JavaClass *class, const char *base) {
  const JavaClass *found = side_class(side, base);
  return class && found && java_class_extends(class, found);
}

// ---- Names and places

// A local class is Outer$1Local, and one without a name Outer$1.
const char *java_simple_name(Program *program, const char *name) {
  if (*name == '[') {
    g_autofree char *spelled = descriptor_spell(name);
    return program_name(program, "%s", strrchr(spelled, '.') ? strrchr(spelled, '.') + 1 : spelled);
  }
  name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
  const char *inner = strrchr(name, '$');
  inner = inner ? inner + 1 + strspn(inner + 1, "0123456789") : "";
  g_autofree char *valid = g_utf8_make_valid(*inner ? inner : name, -1);
  return program_name(program, "%s", valid);
}

Location side_locate(JavaSide *side, const JavaClass *class, uint32_t line) {
  const Source *own = g_hash_table_lookup(side->operand->sources, class->name);
  if (own)
    return (Location){own, MAX(line, 1), 1};
  const char *package_end = strrchr(class->name, '/');
  const char *given = class->file ? class->file->source_name : NULL;
  g_autofree char *raw =
      given ? g_strdup_printf("%.*s%s", package_end ? (int)(package_end + 1 - class->name) : 0,
                              class->name, given)
            : g_strconcat(class->name, ".class", NULL);
  g_autofree char *relative = g_utf8_make_valid(raw, -1);
  const Source *source = g_hash_table_lookup(side->files, relative);
  if (!source) {
    source = sources_add(side->sources, relative, "");
    g_hash_table_insert(side->files, g_steal_pointer(&relative), (gpointer)source);
  }
  return (Location){source, MAX(line, 1), 1};
}

// A class file does not tell where its class is declared.
static Location locate_class(JavaSide *side, const JavaClass *class) {
  const JavaOperand *operand = side->operand;
  return operand->source && g_str_equal(class->name, operand->class) ? operand->declaration
                                                                     : side_locate(side, class, 1);
}

// ---- Records

static void class_free(JavaClass *class) {
  if (!class)
    return;
  g_ptr_array_unref(class->interfaces);
  g_hash_table_unref(class->fields);
  g_hash_table_unref(class->methods);
  g_free(class);
}

static void add_interface(JavaClass *class, JavaClass *interface) {
  if (!interface || g_ptr_array_find(class->interfaces, interface, NULL))
    return;
  g_ptr_array_add(class->interfaces, interface);
  if (!class->base || !java_class_extends(class->base, interface))
    g_ptr_array_add(class->record->interfaces, interface->record);
}

static void add_interfaces(JavaClass *class, const GPtrArray *interfaces) {
  FOR_EACH (JavaClass, interface, interfaces) {
    add_interface(class, interface);
    FOR_EACH (JavaClass, further, interface->interfaces)
      add_interface(class, further);
  }
}

// `shape` has the name, the file, the origin and the base.
static JavaClass *add_class(JavaSide *side, JavaClass shape, const GPtrArray *interfaces) {
  JavaClass *class = g_new(JavaClass, 1);
  *class = shape;
  class->name = program_name(side->program, "%s", shape.name);
  class->interfaces = g_ptr_array_new();
  class->fields = g_hash_table_new(NULL, NULL);
  class->methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  class->record = program_add_class(side->program, java_simple_name(side->program, class->name),
                                    locate_class(side, class));
  class->record->end = (Location){0};
  g_hash_table_insert(side->classes, (char *)class->name, class);
  if (class->base) {
    class->record->base = class->base->record;
    g_ptr_array_extend(class->record->fields, class->base->record->fields, NULL, NULL);
    add_interfaces(class, class->base->interfaces);
  }
  add_interfaces(class, interfaces);
  return class;
}

JavaClass *side_add_class(JavaSide *side, const char *name, const GPtrArray *interfaces) {
  const JavaClass shape = {.name = name,
                           .origin = ORIGIN_MODEL,
                           .is_of_jdk = true,
                           .base = side_class(side, "java/lang/Object")};
  return add_class(side, shape, interfaces);
}

void side_create(JavaSide *side, JavaClass *class) {
  if (!class->is_created)
    g_ptr_array_add(side->created, class);
  class->is_created = true;
}

// ---- Loading

static JavaClass *load(JavaSide *side, const char *name, int depth);

static JavaClass *load_array_of(JavaSide *side, const JavaClass *component, int depth) {
  g_autofree char *type = descriptor_of_class(component->name);
  g_autofree char *name = g_strconcat("[", type, NULL);
  return load(side, name, depth + 1);
}

// An array extends the arrays of all that its component extends.
static JavaClass *load_array(JavaSide *side, const char *name, int depth) {
  g_autofree char *held = descriptor_is_reference(name + 1) ? descriptor_class(name + 1) : NULL;
  JavaClass *component = held ? load(side, held, depth + 1) : NULL;
  if (held && !component)
    return NULL;
  g_autoptr(GPtrArray) supertypes = g_ptr_array_new();
  g_ptr_array_add(supertypes, load(side, "java/lang/Cloneable", depth + 1));
  g_ptr_array_add(supertypes, load(side, "java/io/Serializable", depth + 1));
  if (component && component->base) {
    g_ptr_array_add(supertypes, load_array_of(side, component->base, depth));
    FOR_EACH (const JavaClass, interface, component->interfaces)
      g_ptr_array_add(supertypes, load_array_of(side, interface, depth));
  }
  JavaClass *class = side_add_class(side, name, supertypes);
  class->component = component;
  class->record->is_array = true;
  class->record->component = component ? component->record : NULL;
  g_ptr_array_add(class->record->fields, (gpointer)side_element(side, name[1]));
  return class;
}

static const ClassFile *find_in(JavaSide *side, ClassStore *store, const char *name) {
  return store && !side->error ? class_store_find(store, name, &side->error) : NULL;
}

static JavaClass find_file(JavaSide *side, const char *name) {
  JavaClass shape = {.name = name, .origin = ORIGIN_MODEL, .is_of_jdk = true};
  if ((shape.file = find_in(side, side->library->models, name)))
    return shape;
  shape.origin = ORIGIN_LIBRARY;
  if ((shape.file = find_in(side, side->library->jdk, name)))
    return shape;
  shape.is_of_jdk = false;
  shape.file = find_in(side, side->operand->compiled, name);
  shape.origin = shape.file ? ORIGIN_USER : ORIGIN_LIBRARY;
  FOR_EACH (ClassStore, store, side->library->class_path)
    shape.file = shape.file ? shape.file : find_in(side, store, name);
  return shape;
}

static JavaClass *load_file(JavaSide *side, const char *name, int depth) {
  JavaClass shape = find_file(side, name);
  const ClassFile *file = shape.file;
  if (!file || (file->base && !(shape.base = load(side, file->base, depth + 1))))
    return NULL;
  g_autoptr(GPtrArray) interfaces = g_ptr_array_new();
  FOR_EACH (const char, declared, file->interfaces) {
    JavaClass *interface = load(side, declared, depth + 1);
    if (!interface || !(interface->file->flags & ACCESS_INTERFACE))
      return NULL;
    g_ptr_array_add(interfaces, interface);
  }
  JavaClass *class = add_class(side, shape, interfaces);
  FOR_EACH_VALUE (const ClassMember, member, file->fields) {
    if (member->flags & ACCESS_STATIC)
      continue;
    Field *field = program_add_field(side->program, class->record,
                                     program_name(side->program, "%s", member->name),
                                     side_type(side, member->descriptor), class->record->location);
    field->leads_back =
        (member->flags & ACCESS_SYNTHETIC) && g_str_has_prefix(member->name, "this$");
    g_hash_table_insert(class->fields, (gpointer)member, field);
  }
  return class;
}

// A class that extends itself finds its own entry still empty, and so counts as missing.
static JavaClass *load(JavaSide *side, const char *name, int depth) {
  gpointer known = NULL;
  if (g_hash_table_lookup_extended(side->classes, name, NULL, &known) ||
      depth > MAX_HIERARCHY_DEPTH)
    return known;
  g_hash_table_insert(side->classes, (char *)program_name(side->program, "%s", name), NULL);
  return *name == '[' ? load_array(side, name, depth) : load_file(side, name, depth);
}

JavaClass *side_class(JavaSide *side, const char *name) {
  return load(side, name, 0);
}

// ---- The side

static void add_built_in_records(JavaSide *side, Location location) {
  Program *program = side->program;
  Record *rope = program_add_record(program, "text", location);
  program_add_field(program, rope, "left", TEXT_TYPE, location);
  program_add_field(program, rope, "right", TEXT_TYPE, location);
  program_add_field(program, rope, "length", JAVA_INT, location);
  side->rope = rope;
  for (const char *type = "IJFDL"; *type; type++)
    g_hash_table_insert(side->elements, GINT_TO_POINTER(*type),
                        program_add_field(program, program_add_record(program, "array", location),
                                          "element", side_type(side, type), location));
}

JavaSide *side_new(Program *program, Sources *sources, const JavaLibrary *library,
                   const JavaOperand *operand, CaughtFaults *caught) {
  JavaSide *side = g_new(JavaSide, 1);
  *side = (JavaSide){
      .program = program,
      .sources = sources,
      .library = library,
      .operand = operand,
      .caught = caught,
      .classes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)class_free),
      .elements = g_hash_table_new(NULL, NULL),
      .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .owned = g_ptr_array_new_with_free_func(g_free),
      .created = g_ptr_array_new(),
      .called = g_ptr_array_new(),
      .slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .stubs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .virtuals = g_ptr_array_new()};
  const JavaClass *object = side_class(side, "java/lang/Object");
  if (!object || object->origin != ORIGIN_MODEL) {
    side_report_damage(side, "the models in '%s' are missing; rebuild tvla3",
                       class_store_path(library->models));
    return side;
  }
  side->reference = type_reference_to(object->record);
  add_built_in_records(side, object->record->location);
  return side;
}

void side_free(JavaSide *side) {
  if (!side)
    return;
  GHashTable *tables[] = {side->classes, side->elements, side->files, side->slots, side->stubs};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
  GPtrArray *arrays[] = {side->owned, side->created, side->called, side->virtuals};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_ptr_array_unref(arrays[i]);
  g_clear_error(&side->error);
  g_free(side);
}
