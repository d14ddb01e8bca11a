// Reads the %field lines of a %subtype claim.
//
// They must describe a one-to-one map: each root, field and struct has one partner, of its kind.
#include "program/claim_subtype.h"

// One side of a line: a path from the object, or else a field of a struct.
typedef struct Term {
  Path path;
  const Field *field;
} Term;

static Name name_at(const GPtrArray *names, size_t index) {
  return *(const Name *)names->pdata[index];
}

static void add_held(GPtrArray *classes, const Class *holder, const GPtrArray *fields) {
  for (size_t i = 0; i < fields->len; i++) {
    const Field *field = fields->pdata[i];
    const Class *held = field->type.object;
    if (held && class_sees(holder, field) && !g_ptr_array_find(classes, held, NULL))
      g_ptr_array_add(classes, (Class *)held);
  }
}

GPtrArray *held_classes(const Class *class) {
  GPtrArray *classes = g_ptr_array_new();
  g_ptr_array_add(classes, (Class *)class);
  for (size_t i = 0; i < classes->len; i++) {
    const Class *holder = classes->pdata[i];
    add_held(classes, holder, holder->fields);
    for (size_t j = 0; j < holder->structs->len; j++)
      add_held(classes, holder, ((const Struct *)holder->structs->pdata[j])->fields);
  }
  return classes;
}

static const Field *resolve_field(Front *front, const Class *viewer, const Struct *node,
                                  Name name) {
  const Field *field = class_find_field(viewer, node, name.text);
  if (!field)
    report_unknown(front->diagnostics, name, add_field_names(g_ptr_array_new(), viewer, node),
                   "%s has no field '%s'", node ? node->name : viewer->name, name.text);
  return field;
}

static bool read_path(Front *front, const Class *viewer, const GPtrArray *names, Path *path) {
  Type type = type_of_class(viewer);
  for (size_t i = 0; i < names->len; i++) {
    Name name = name_at(names, i);
    if (!type_is_pointer(type)) {
      diagnostics_error(front->diagnostics, name.location, "%s has no fields", type_name(type));
      return false;
    }
    if (i == PATH_MAX_LENGTH) {
      diagnostics_error(front->diagnostics, name.location, "a path has at most %d fields",
                        PATH_MAX_LENGTH);
      return false;
    }
    viewer = type.object ? type.object : viewer;
    const Field *field = resolve_field(front, viewer, type.node, name);
    if (!field)
      return false;
    path->fields[path->length++] = field;
    type = field->type;
  }
  return true;
}

// The class whose struct `Struct.field` or `Class.Struct.field` names, or NULL.
static const Class *find_struct_viewer(const GPtrArray *classes, const GPtrArray *names) {
  for (size_t i = 0; i < classes->len && (names->len == 2 || names->len == 3); i++) {
    const Class *class = classes->pdata[i];
    if (class_find_struct(class, name_at(names, names->len - 2).text) &&
        (names->len == 2 || g_str_equal(class->name, name_at(names, 0).text)))
      return class;
  }
  return NULL;
}

static void report_unknown_start(Front *front, const Class *class, const Class *other,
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
                      Term *term) {
  const Class *class = claim->classes[side];
  if (names->len == 0 || class_find_field(class, NULL, name_at(names, 0).text))
    return read_path(front, class, names, &term->path);
  g_autoptr(GPtrArray) held = held_classes(class);
  const Class *viewer = find_struct_viewer(held, names);
  if (!viewer) {
    report_unknown_start(front, class, claim->classes[side_other(side)], held, names);
    return false;
  }
  const Struct *node = class_find_struct(viewer, name_at(names, names->len - 2).text);
  term->field = resolve_field(front, viewer, node, name_at(names, names->len - 1));
  return term->field != NULL;
}

static const Field *last_field(const Path *path) {
  return path->length > 0 ? path->fields[path->length - 1] : NULL;
}

// The struct that the lines so far pair with `node`, which is on `side`; or NULL.
static const Struct *partner_of(const Correspondence *correspondence, Side side,
                                const Struct *node) {
  Side other = side_other(side);
  for (size_t i = 0; i < correspondence->roots->len; i++) {
    const Path *paths = g_array_index(correspondence->roots, RootPair, i).path;
    const Field *here = last_field(&paths[side]), *there = last_field(&paths[other]);
    if (here && there && here->type.node == node)
      return there->type.node;
  }
  for (size_t i = 0; i < correspondence->fields->len; i++) {
    const FieldPair *pair = &g_array_index(correspondence->fields, FieldPair, i);
    if (pair->field[side]->node == node)
      return pair->field[other]->node;
    if (pair->field[side]->type.node == node)
      return pair->field[other]->type.node;
  }
  return NULL;
}

bool structs_correspond(const Correspondence *correspondence, const Struct *super,
                        const Struct *sub) {
  return partner_of(correspondence, SIDE_SUPER, super) == sub;
}

static bool check_struct_pair(Front *front, const SubtypeClaim *claim, const Struct *super,
                              const Struct *sub, Location location) {
  const Struct *nodes[SIDE_COUNT] = {[SIDE_SUPER] = super, [SIDE_SUB] = sub};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Struct *partner = partner_of(claim->declared, side, nodes[side]);
    if (partner && partner != nodes[side_other(side)]) {
      diagnostics_error(front->diagnostics, location,
                        "this pairs %s's struct %s with both %s and %s", claim->classes[side]->name,
                        nodes[side]->name, partner->name, nodes[side_other(side)]->name);
      return false;
    }
  }
  return true;
}

static bool check_types(Front *front, const SubtypeClaim *claim, const Field *super,
                        const Field *sub, Location location) {
  if (super->type.kind == TYPE_OBJECT || sub->type.kind == TYPE_OBJECT) {
    const char *name = (sub->type.kind == TYPE_OBJECT ? sub : super)->name;
    diagnostics_error(front->diagnostics, location,
                      "'%s' holds an object; pair a path through it, such as '%s.first'", name,
                      name);
    return false;
  }
  if (super->type.kind != sub->type.kind) {
    diagnostics_error(front->diagnostics, location, "'%s' has type %s, but '%s' has type %s",
                      sub->name, type_name(sub->type), super->name, type_name(super->type));
    return false;
  }
  return super->type.kind != TYPE_NODE ||
         check_struct_pair(front, claim, super->type.node, sub->type.node, location);
}

static void report_second_partner(Front *front, const char *name, Location line, Location earlier) {
  diagnostics_error(front->diagnostics, line, "'%s' already has a partner", name);
  diagnostics_note(front->diagnostics, earlier, "it is paired here");
}

static bool path_equal(const Path *a, const Path *b) {
  bool equal = a->length == b->length;
  for (size_t i = 0; equal && i < a->length; i++)
    equal = a->fields[i] == b->fields[i];
  return equal;
}

static void add_root_pair(Front *front, SubtypeClaim *claim, RootPair pair) {
  const Field *super = last_field(&pair.path[SIDE_SUPER]), *sub = last_field(&pair.path[SIDE_SUB]);
  const Field *some = sub ? sub : super;
  if (!(sub && super) && (!some || some->type.kind != TYPE_NODE)) {
    diagnostics_error(front->diagnostics, pair.location, "only a sentinel node can stand for null");
    return;
  }
  if (sub && super && !check_types(front, claim, super, sub, pair.location))
    return;
  for (size_t i = 0; i < claim->declared->roots->len; i++) {
    const RootPair *earlier = &g_array_index(claim->declared->roots, RootPair, i);
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      if (pair.path[side].length > 0 && path_equal(&earlier->path[side], &pair.path[side])) {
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
  for (size_t i = 0; i < claim->declared->fields->len; i++) {
    const FieldPair *earlier = &g_array_index(claim->declared->fields, FieldPair, i);
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      if (earlier->field[side] == pair.field[side]) {
        report_second_partner(front, pair.field[side]->name, pair.location, earlier->location);
        return;
      }
    }
  }
  if (!check_struct_pair(front, claim, super->node, sub->node, pair.location))
    return;
  // Added before its types are checked, so that they must agree with its own pair of structs too.
  g_array_append_val(claim->declared->fields, pair);
  if (!check_types(front, claim, super, sub, pair.location))
    g_array_set_size(claim->declared->fields, claim->declared->fields->len - 1);
}

static void read_field_line(Front *front, SubtypeClaim *claim, const Line *line) {
  Term sub = {0}, super = {0};
  bool valid = read_term(front, claim, SIDE_SUB, line->left, &sub);
  if (!read_term(front, claim, SIDE_SUPER, line->right, &super) || !valid)
    return;
  if (sub.field && super.field)
    add_field_pair(front, claim, (FieldPair){{super.field, sub.field}, line->location});
  else if (!sub.field && !super.field)
    add_root_pair(front, claim, (RootPair){{super.path, sub.path}, line->location});
  else
    diagnostics_error(front->diagnostics, line->location,
                      "a field of a struct can only be paired with a field of a struct");
}

// A line about a struct that no declared root leads to constrains no node.
static void warn_of_idle_lines(Front *front, const Correspondence *correspondence) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < correspondence->roots->len; i++) {
    const Path *paths = g_array_index(correspondence->roots, RootPair, i).path;
    if (paths[SIDE_SUB].length > 0 && paths[SIDE_SUPER].length > 0)
      g_hash_table_add(reached, (Struct *)last_field(&paths[SIDE_SUB])->type.node);
  }
  const FieldPair *pairs = (const FieldPair *)correspondence->fields->data;
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < correspondence->fields->len; i++)
      if (g_hash_table_contains(reached, pairs[i].field[SIDE_SUB]->node))
        grew |= g_hash_table_add(reached, (Struct *)pairs[i].field[SIDE_SUB]->type.node);
  }
  for (size_t i = 0; i < correspondence->fields->len; i++)
    if (!g_hash_table_contains(reached, pairs[i].field[SIDE_SUB]->node))
      diagnostics_warning(front->diagnostics, pairs[i].location,
                          "this line says nothing, since no %%field line leads from the object to "
                          "a %s; pair the roots too",
                          pairs[i].field[SIDE_SUB]->node->name);
}

void read_field_lines(Front *front, SubtypeClaim *claim, const GPtrArray *lines) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  for (size_t i = 0; i < lines->len; i++)
    if (((const Line *)lines->pdata[i])->kind == LINE_FIELD)
      read_field_line(front, claim, lines->pdata[i]);
  if (diagnostics_error_count(front->diagnostics) == errors)
    warn_of_idle_lines(front, claim->declared);
}
