// Names nodes in a test. The client has those that calls have returned, and those to which it can
// walk along the members that a header shows.
#include "base/each.h"
#include "report/c_test_writer.h"

// A pair of corresponding nodes, and how the client comes to it.
typedef struct Way {
  Couple nodes;
  const char *start;     // an expression, or else
  size_t from;           // an earlier way
  const FieldPair *link; // and the member that is followed from there
} Way;

// A function that reads the member, such as `node_next`. `line` has the fields.
static const char *declare_reader(TestWriter *writer, const void *line,
                                  const Field *const fields[SIDE_COUNT]) {
  const char *name = g_hash_table_lookup(writer->declared, line);
  if (name)
    return name;
  const Field *field = fields[SIDE_SUPER];
  const char *type = test_type_name(field->type);
  name = test_new_name(writer, test_text(writer, "%s_%s", field->record->name, field->name));
  g_hash_table_insert(writer->declared, (void *)line, (char *)name);
  g_string_append_printf(writer->declarations, "static %s(void *p) { return MEMBER(p, %s, %s); }\n",
                         test_declarator(writer, field->type, name),
                         test_by_side(writer, field->offset, fields[SIDE_SUB]->offset), type);
  return name;
}

// A root is the client's variable, or a member of the struct that this points to.
static const char *root_text(TestWriter *writer, const RootPair *root, size_t object) {
  const char *holder = writer->holders->pdata[object];
  const Field *const members[] = {root->path[SIDE_SUPER].fields[1], root->path[SIDE_SUB].fields[1]};
  return root->path[SIDE_SUPER].length == 1
             ? holder
             : test_text(writer, "%s(%s)", declare_reader(writer, root, members), holder);
}

// NULL if there is none.
static const Way *find_way(const GArray *ways, Side side, Value node) {
  FOR_EACH_VALUE (const Way, way, ways)
    if (way->nodes.side[side] == node)
      return way;
  return NULL;
}

static void add_way(GArray *ways, const Pairing *pairing, Way way) {
  const Value super = way.nodes.side[SIDE_SUPER];
  if (super != 0 && super == address_cell(super) && pairing_number(pairing, super) != NO_INDEX &&
      pairing_partner(pairing, super) == way.nodes.side[SIDE_SUB] &&
      !find_way(ways, SIDE_SUPER, super))
    g_array_append_val(ways, way);
}

static void follow_links(const TestWriter *writer, const Pairing *pairing, GArray *ways,
                         size_t from) {
  const Heap *heap = writer->pair->state->heap;
  for (; from < ways->len; from++)
    FOR_EACH_VALUE (const FieldPair, link, writer->pair->problem->claim->declared->fields) {
      Way way = {g_array_index(ways, Way, from).nodes, NULL, from, link};
      for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
        way.nodes.side[side] =
            heap_follow(heap, way.nodes.side[side], &(Path){{link->field[side]}, 1});
      if (type_is_pointer(link->field[SIDE_SUPER]->type))
        add_way(ways, pairing, way);
    }
}

// Way: to each node of an object's Pairing, from a root if there is one.
static GArray *list_ways(TestWriter *writer, size_t object) {
  const PairState *state = writer->pair->state;
  const Pairing *pairing = pair_pairing(writer->pair, object);
  GArray *ways = g_array_new(FALSE, FALSE, sizeof(Way));
  FOR_EACH_VALUE (const RootPair, root, writer->pair->problem->claim->declared->roots) {
    if (!type_is_pointer(path_type(&root->path[SIDE_SUPER])))
      continue;
    Way way = {.nodes = pair_state_object(state, object), .start = root_text(writer, root, object)};
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      way.nodes.side[side] = heap_follow(state->heap, way.nodes.side[side], &root->path[side]);
    add_way(ways, pairing, way);
  }
  follow_links(writer, pairing, ways, 0);
  const size_t walked = ways->len;
  FOR_EACH_VALUE (const NodeVariable, variable, writer->node_variables)
    add_way(ways, pairing, (Way){.nodes = variable->nodes, .start = variable->name});
  follow_links(writer, pairing, ways, walked);
  return ways;
}

static const char *way_text(TestWriter *writer, const GArray *ways, const Way *way) {
  g_autoptr(GString) text = g_string_new(NULL);
  size_t depth = 0;
  for (; !way->start; way = &g_array_index(ways, Way, way->from), depth++)
    g_string_append_printf(text, "%s(", declare_reader(writer, way->link, way->link->field));
  g_autofree char *closing = g_strnfill(depth, ')');
  return test_text(writer, "%s%s%s", text->str, way->start, closing);
}

// NULL if no variable has it.
static const char *variable_of(const TestWriter *writer, Side side, Value node) {
  FOR_EACH_VALUE (const NodeVariable, variable, writer->node_variables)
    if (variable->nodes.side[side] == node)
      return variable->name;
  return NULL;
}

// NULL if the client cannot name it.
static const char *node_text(TestWriter *writer, const GArray *ways, Side side, Value node) {
  const Way *way = find_way(ways, side, node);
  return way ? way_text(writer, ways, way) : node ? variable_of(writer, side, node) : NULL;
}

const char *test_node_argument(TestWriter *writer, size_t receiver, size_t number) {
  g_autoptr(GArray) ways = list_ways(writer, receiver);
  const Value node = pairing_node(writer->pair->pairing, number).side[SIDE_SUPER];
  const char *variable = variable_of(writer, SIDE_SUPER, node);
  return variable ? variable : node_text(writer, ways, SIDE_SUPER, node);
}

// Sub's pointer is to be like Super's: null, or a live node, and the same one of those with a name.
static void expect_pointer(TestWriter *writer, const GArray *ways, const char *text,
                           Couple values) {
  const Value super = values.side[SIDE_SUPER], sub = values.side[SIDE_SUB];
  const char *same = node_text(writer, ways, SIDE_SUPER, super);
  const char *other = node_text(writer, ways, SIDE_SUB, sub);
  if (super == 0 || same) {
    test_add_line(writer, "EXPECT(%s == %s);", text, same ? same : "NULL");
    return;
  }
  test_add_line(writer, "EXPECT(%s != %s);", text, other ? other : "NULL");
  const Heap *heap = writer->pair->state->heap;
  if (sub != 0 && sub != VALUE_UNSET && heap_cell(heap, address_cell(sub))->freed &&
      !heap_cell(heap, address_cell(super))->freed)
    test_add_line(writer, "(void)MEMBER(%s, 0, char); // it is not freed", text);
}

// The variable is automatic, so it does not hide a leak.
void test_expect_node(TestWriter *writer, const char *call, size_t receiver, Couple nodes) {
  g_autoptr(GArray) ways = list_ways(writer, receiver);
  const NodeVariable variable = {nodes, test_new_name(writer, "node")};
  test_add_line(writer, "void *%s = %s;", variable.name, call);
  expect_pointer(writer, ways, variable.name, nodes);
  if (nodes.side[SIDE_SUPER] != 0)
    g_array_append_val(writer->node_variables, variable);
}

static void expect_member(TestWriter *writer, const GArray *ways, const Step *step) {
  const Mismatch *mismatch = &step->mismatch;
  const FieldPair *line = mismatch->field;
  const Type type = line ? line->field[SIDE_SUPER]->type : path_type(mismatch->root->path);
  const char *text =
      line ? test_text(writer, "%s(%s)", declare_reader(writer, line, line->field),
                       node_text(writer, ways, SIDE_SUPER, mismatch->holders.side[SIDE_SUPER]))
           : root_text(writer, mismatch->root, step->object);
  if (type_is_pointer(type))
    expect_pointer(writer, ways, text, mismatch->values);
  else
    test_expect_value(writer, text, type, mismatch->values.side[SIDE_SUPER]);
}

void test_expect_state(TestWriter *writer, const Step *step) {
  if (step->violation != VIOLATION_FIELDS && step->violation != VIOLATION_KEPT_NODE)
    return;
  g_autoptr(GArray) ways = list_ways(writer, step->object);
  if (step->violation == VIOLATION_FIELDS)
    expect_member(writer, ways, step);
  else
    expect_pointer(writer, ways, variable_of(writer, SIDE_SUPER, step->kept.side[SIDE_SUPER]),
                   step->kept);
}
