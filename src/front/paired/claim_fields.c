// Reads the %field lines of a %subtype claim.
//
// They must describe a one-to-one map: each root, field and struct has one partner, of its kind.
#include "base/each.h"
#include "front/paired/claim_subtype.h"

// One side of a line: a path from the object, or else a field of a struct.
typedef struct FieldTerm {
  Path path;
  const Field *field;
} FieldTerm;

static Name name_at(const GPtrArray *names, size_t index) {
  return *(const Name *)names->pdata[index];
}

static void add_held(GPtrArray *classes, const Record *holder, const GPtrArray *fields) {
  FOR_EACH (const Field, field, fields) {
    const Record *held = type_object(field->type);
    if (held && class_sees(holder, field) && !g_ptr_array_find(classes, held, NULL))
      g_ptr_array_add(classes, (Record *)held);
  }
}

GPtrArray *held_classes(const Record *class) {
  GPtrArray *classes = g_ptr_array_new();
  g_ptr_array_add(classes, (Record *)class);
  FOR_EACH (const Record, holder, classes) {
    add_held(classes, holder, holder->fields);
    FOR_EACH (const Record, node, holder->nested)
      add_held(classes, holder, node->fields);
  }
  return classes;
}

static const Field *resolve_field(Front *front, const Record *viewer, const Record *node,
                                  Name name) {
  const Field *field = class_find_field(viewer, node, name.text);
  if (!field)
    report_unknown(front->diagnostics, name, add_field_names(g_ptr_array_new(), viewer, node),
                   "%s has no field '%s'", node ? node->name : viewer->name, name.text);
  return field;
}

static bool check_pairable(Front *front, const Field *field, Name name) {
  return !type_is_array(field->type) ||
         front_error(
             front, name.location,
             "'%s' is an array, which a %%field line cannot pair; a %%relation can read its "
             "length and elements",
             name.text);
}

static bool read_path(Front *front, const Record *viewer, const GPtrArray *names, Path *path) {
  Type type = type_reference_to(viewer);
  for (size_t i = 0; i < names->len; i++) {
    Name name = name_at(names, i);
    if (!type_is_pointer(type))
      return front_error(front, name.location, "%s has no fields", type_name(type));
    if (i == PATH_MAX_LENGTH)
      return front_error(front, name.location, "a path has at most %d fields", PATH_MAX_LENGTH);
    viewer = type_object(type) ? type_object(type) : viewer;
    const Field *field = resolve_field(front, viewer, type_node(type), name);
    if (!field || !check_pairable(front, field, name))
      return false;
    path->fields[path->length++] = field;
    type = field->type;
  }
  return true;
}

// The class whose struct `Struct.field` or `Class.Struct.field` names, or NULL.
static const Record *find_struct_viewer(const GPtrArray *classes, const GPtrArray *names) {
  for (size_t i = 0; i < classes->len && (names->len == 2 || names->len == 3); i++) {
    const Record *class = classes->pdata[i];
    if (class_find_struct(class, name_at(names, names->len - 2).text) &&
        (names->len == 2 || g_str_equal(class->name, name_at(names, 0).text)))
      return class;
  }
  return NULL;
}

static void report_unknown_start(Front *front, const Record *class, const Record *other,
                                 const GPtrArray *held, const GPtrArray *names) {
  Name first = name_at(names, 0);
  GPtrArray *candidates = add_field_names(g_ptr_array_new(), class, NULL);
  for (size_t i = 0; i < held->len && names->len > 1; i++)
    add_struct_names(candidates, held->pdata[i]);
  report_unknown(front->diagnostics, first, candidates, "%s has no field%s '%s'", class->name,
                 names->len > 1 ? " or struct" : "", first.text);
  if (class_find_field(other, NULL, first.text) || class_find_struct(other, first.text))
    diagnostics_note(front->diagnostics, first.location,
                     "%s has one; the subtype's side comes before the '~'", other->name);
}

static bool read_term(Front *front, const SubtypeClaim *claim, Side side, const GPtrArray *names,
                      FieldTerm *term) {
  const Record *class = claim->interface->classes[side];
  if (names->len == 0 || class_find_field(class, NULL, name_at(names, 0).text))
    return read_path(front, class, names, &term->path);
  g_autoptr(GPtrArray) held = held_classes(class);
  const Record *viewer = find_struct_viewer(held, names);
  if (!viewer) {
    report_unknown_start(front, class, claim->interface->classes[side_other(side)], held, names);
    return false;
  }
  const Record *node = class_find_struct(viewer, name_at(names, names->len - 2).text);
  term->field = resolve_field(front, viewer, node, name_at(names, names->len - 1));
  return term->field && check_pairable(front, term->field, name_at(names, names->len - 1));
}

static const Field *last_field(const Path *path) {
  return path->length > 0 ? path->fields[path->length - 1] : NULL;
}

// The struct that the lines so far pair with `node`, which is on `side`; or NULL.
static const Record *partner_of(const Correspondence *correspondence, Side side,
                                const Record *node) {
  Side other = side_other(side);
  FOR_EACH_VALUE (const RootPair, root, correspondence->roots) {
    const Field *here = last_field(&root->path[side]), *there = last_field(&root->path[other]);
    if (here && there && type_node(here->type) == node)
      return type_node(there->type);
  }
  FOR_EACH_VALUE (const FieldPair, pair, correspondence->fields) {
    if (field_node(pair->field[side]) == node)
      return field_node(pair->field[other]);
    if (type_node(pair->field[side]->type) == node)
      return type_node(pair->field[other]->type);
  }
  return NULL;
}

bool structs_correspond(const Correspondence *correspondence, const Record *super,
                        const Record *sub) {
  return partner_of(correspondence, SIDE_SUPER, super) == sub;
}

static bool check_struct_pair(Front *front, const SubtypeClaim *claim, const Record *super,
                              const Record *sub, Location location) {
  const Record *nodes[SIDE_COUNT] = {[SIDE_SUPER] = super, [SIDE_SUB] = sub};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Record *partner = partner_of(claim->declared, side, nodes[side]);
    if (partner && partner != nodes[side_other(side)])
      return front_error(front, location, "this pairs %s's struct %s with both %s and %s",
                         claim->interface->classes[side]->name, nodes[side]->name, partner->name,
                         nodes[side_other(side)]->name);
  }
  return true;
}

static bool check_types(Front *front, const SubtypeClaim *claim, const Field *super,
                        const Field *sub, Location location) {
  if (type_is_object(super->type) || type_is_object(sub->type)) {
    const char *name = (type_is_object(sub->type) ? sub : super)->name;
    return front_error(front, location,
                       "'%s' holds an object; pair a path through it, such as '%s.first'", name,
                       name);
  }
  if (!type_alike(super->type, sub->type))
    return front_error(front, location, "'%s' has type %s, but '%s' has type %s", sub->name,
                       type_name(sub->type), super->name, type_name(super->type));
  return !type_is_node(super->type) ||
         check_struct_pair(front, claim, type_node(super->type), type_node(sub->type), location);
}

static void report_second_partner(Front *front, const char *name, Location line, Location earlier) {
  front_error(front, line, "'%s' already has a partner", name);
  diagnostics_note(front->diagnostics, earlier, "it is paired here");
}

static void add_root_pair(Front *front, SubtypeClaim *claim, RootPair pair) {
  const Field *super = last_field(&pair.path[SIDE_SUPER]), *sub = last_field(&pair.path[SIDE_SUB]);
  const Field *some = sub ? sub : super;
  if (!(sub && super) && (!some || !type_is_node(some->type))) {
    front_error(front, pair.location, "only a sentinel node can stand for null");
    return;
  }
  if (sub && super && !check_types(front, claim, super, sub, pair.location))
    return;
  FOR_EACH_VALUE (const RootPair, earlier, claim->declared->roots) {
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      if (pair.path[side].length > 0 && paths_equal(&earlier->path[side], &pair.path[side])) {
        report_second_partner(front, last_field(&pair.path[side])->name, pair.location,
                              earlier->location);
        return;
      }
    }
  }
  g_array_append_val(claim->declared->roots, pair);
}

static void add_field_pair(Front *front, SubtypeClaim *claim, FieldPair pair) {
  const Field *super = pair.field[SIDE_SUPER], *sub = pair.field[SIDE_SUB];
  FOR_EACH_VALUE (const FieldPair, earlier, claim->declared->fields) {
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      if (earlier->field[side] == pair.field[side]) {
        report_second_partner(front, pair.field[side]->name, pair.location, earlier->location);
        return;
      }
    }
  }
  if (!check_struct_pair(front, claim, field_node(super), field_node(sub), pair.location))
    return;
  // Added before its types are checked, so that they must agree with its own pair of structs too.
  g_array_append_val(claim->declared->fields, pair);
  if (!check_types(front, claim, super, sub, pair.location))
    g_array_set_size(claim->declared->fields, claim->declared->fields->len - 1);
}

static void read_field_line(Front *front, SubtypeClaim *claim, const Line *line) {
  FieldTerm sub = {0}, super = {0};
  bool valid = read_term(front, claim, SIDE_SUB, line->left, &sub);
  if (!read_term(front, claim, SIDE_SUPER, line->right, &super) || !valid)
    return;
  if (sub.field && super.field)
    add_field_pair(front, claim, (FieldPair){{super.field, sub.field}, line->location});
  else if (!sub.field && !super.field)
    add_root_pair(front, claim, (RootPair){{super.path, sub.path}, line->location});
  else
    front_error(front, line->location,
                "a field of a struct can only be paired with a field of a struct");
}

// A line about a struct that no declared root leads to constrains no node.
static void warn_of_idle_lines(Front *front, const Correspondence *correspondence) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  FOR_EACH_VALUE (const RootPair, root, correspondence->roots)
    if (root->path[SIDE_SUB].length > 0 && root->path[SIDE_SUPER].length > 0)
      g_hash_table_add(reached, (Record *)type_node(path_type(&root->path[SIDE_SUB])));
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH_VALUE (const FieldPair, pair, correspondence->fields)
      if (g_hash_table_contains(reached, field_node(pair->field[SIDE_SUB])))
        grew |= g_hash_table_add(reached, (Record *)type_node(pair->field[SIDE_SUB]->type));
  }
  FOR_EACH_VALUE (const FieldPair, pair, correspondence->fields)
    if (!g_hash_table_contains(reached, field_node(pair->field[SIDE_SUB])))
      diagnostics_warning(front->diagnostics, pair->location,
                          "this line says nothing, since no %%field line leads from the object to "
                          "a %s; pair the roots too",
                          field_node(pair->field[SIDE_SUB])->name);
}

void read_field_lines(Front *front, SubtypeClaim *claim, const GPtrArray *lines) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  FOR_EACH (const Line, line, lines)
    if (line->kind == LINE_FIELD)
      read_field_line(front, claim, line);
  if (diagnostics_error_count(front->diagnostics) == errors)
    warn_of_idle_lines(front, claim->declared);
}
