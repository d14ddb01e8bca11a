// The layouts: where cells go, and that no label ever touches anything.
#include "support/support.h"

#include "figure/figure_set.h"
#include "figure/scene.h"

#include <string.h>

// The check for collisions samples curves point by point, and shares no code with the layouts.

static bool box_holds(Box box, Vector point, double margin) {
  return point.x > box.left - margin && point.x < box.right + margin &&
         point.y > box.top - margin && point.y < box.bottom + margin;
}

static bool covers(const Shape *shape, Vector point, double margin) {
  if (shape->kind != SHAPE_CIRCLE)
    return box_holds(shape->bounds, point, margin);
  return point_distance(point, box_centre(shape->bounds)) < box_width(shape->bounds) / 2 + margin;
}

static bool curve_enters(const Picture *picture, const Shape *curve, const Shape *other) {
  const Vector *points = picture_curve_points(picture, curve);
  for (size_t piece = 0; piece + 3 < curve->point_count; piece += 3) {
    int steps = 20 + (int)(box_width(curve->bounds) + box_height(curve->bounds)) / 2;
    for (int step = 0; step <= steps; step++)
      if (covers(other, bezier_at(points + piece, (double)step / steps), curve->pen / 2))
        return true;
  }
  Vector corners[3];
  picture_arrow_corners(picture, curve, corners);
  return curve->arrow && (covers(other, corners[0], 0) || covers(other, corners[1], 0) ||
                          covers(other, corners[2], 0));
}

static bool collide(const Picture *picture, size_t first, size_t second) {
  const Shape *a = picture_shape(picture, first);
  const Shape *b = picture_shape(picture, second);
  if (b->kind == SHAPE_CURVE || !boxes_overlap(box_grow(a->bounds, 8), b->bounds))
    return false;
  if (a->kind == SHAPE_CURVE) {
    bool is_its_end = b->kind != SHAPE_TEXT && (a->tail == second || a->head == second);
    return !is_its_end && curve_enters(picture, a, b);
  }
  if (a->kind == SHAPE_CIRCLE && b->kind == SHAPE_CIRCLE)
    return covers(b, box_centre(a->bounds), box_width(a->bounds) / 2);
  if (a->kind == SHAPE_CIRCLE)
    return box_distance(b->bounds, box_centre(a->bounds)) < box_width(a->bounds) / 2;
  return b->kind != SHAPE_CIRCLE && boxes_overlap(a->bounds, b->bounds);
}

// NULL if there is none. The caller frees it.
static char *find_collision(const Picture *picture) {
  for (size_t i = 0; i < picture->shapes->len; i++)
    for (size_t j = 0; j < picture->shapes->len; j++)
      if (i != j && collide(picture, i, j))
        return g_strdup_printf("shape %zu touches '%s'", i, picture_shape(picture, j)->text);
  return NULL;
}

static void assert_clear(const Picture *picture, const Scene *scene) {
  g_autofree char *collision = find_collision(picture);
  g_autofree char *description = scene == NULL ? g_strdup("") : scene_describe(scene);
  if (collision != NULL)
    fail_msg("%s in\n%s", collision, description);
}

static char *all_text(const Picture *picture) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < picture->shapes->len; i++)
    if (picture_shape(picture, i)->text != NULL)
      g_string_append_printf(text, "%s\n", picture_shape(picture, i)->text);
  return g_string_free(text, FALSE);
}

static Vector centre_of(const Picture *picture, const char *text) {
  for (size_t i = 0; i < picture->shapes->len; i++)
    if (g_strcmp0(picture_shape(picture, i)->text, text) == 0)
      return box_centre(picture_shape(picture, i)->bounds);
  fail_msg("the picture has no '%s'", text);
  return (Vector){0, 0};
}

static size_t count_arrows(const Picture *picture) {
  size_t count = 0;
  for (size_t i = 0; i < picture->shapes->len; i++)
    count += picture_shape(picture, i)->kind == SHAPE_CURVE && picture_shape(picture, i)->arrow;
  return count;
}

static Mark maybe_if(bool condition) {
  return condition ? MARK_MAYBE : MARK_NONE;
}

// A singly and a doubly linked list with a pair of cells for each letter: 's' is a summary and 'm'
// is branded. The cells are added last first. Upper cell i is 2 * (length - 1 - i), the lower next.
static Scene *paired_lists(const char *kinds) {
  Scene *scene = scene_new_pair("SList", "DList");
  size_t length = strlen(kinds);
  size_t next = scene_field(scene, "next", FIELD_POINTER);
  size_t fwd = scene_field(scene, "fwd", FIELD_POINTER);
  size_t back = scene_field(scene, "back", FIELD_POINTER);
  for (size_t i = length; i-- > 0;) {
    bool summary = kinds[i] == 's';
    size_t u = scene_add_cell(scene, 0, "", summary ? CELL_SUMMARY : CELL_SINGLE);
    size_t v = scene_add_cell(scene, 1, "", summary ? CELL_SUMMARY : CELL_SINGLE);
    scene_add_link(scene, u, v, maybe_if(summary));
    for (size_t cell = u; cell <= v && kinds[i] == 'm'; cell++) {
      scene_cell(scene, cell)->branded = true;
      scene_add_property(scene, cell, "match", MARK_NONE);
    }
    if (summary) {
      scene_add_edge(scene, u, u, next, MARK_MAYBE);
      scene_add_edge(scene, v, v, fwd, MARK_MAYBE);
      scene_add_edge(scene, v, v, back, MARK_MAYBE);
    }
    if (i + 1 < length) {
      Mark mark = maybe_if(summary || kinds[i + 1] == 's');
      scene_add_edge(scene, u, u - 2, next, mark);
      scene_add_edge(scene, v, v - 2, fwd, mark);
      scene_add_edge(scene, v - 2, v, back, mark);
    }
  }
  scene_add_variable(scene, 2 * length - 2, "first", MARK_NONE);
  scene_add_variable(scene, 2 * length - 1, "head", MARK_NONE);
  scene_add_variable(scene, 0, "last", MARK_NONE);
  scene_add_variable(scene, 1, "tail", MARK_NONE);
  return scene;
}

static void close_ring(Scene *scene) {
  size_t first = scene->cells->len - 1;
  size_t sentinel = scene_add_cell(scene, 1, "", CELL_SINGLE);
  size_t fwd = scene_field(scene, "fwd", FIELD_POINTER);
  size_t back = scene_field(scene, "back", FIELD_POINTER);
  scene_add_edge(scene, sentinel, first, fwd, MARK_NONE);
  scene_add_edge(scene, first, sentinel, back, MARK_NONE);
  scene_add_edge(scene, 1, sentinel, fwd, MARK_NONE);
  scene_add_edge(scene, sentinel, 1, back, MARK_NONE);
  g_array_index(scene->variables, Annotation, 1).cell = sentinel;
}

static Picture *draw(const Scene *scene, LayoutKind kind, Graphviz *graphviz) {
  g_autoptr(Scene) tidy = scene_tidied(scene, NULL);
  Picture *picture = layout_scene(tidy, kind, graphviz);
  assert_clear(picture, tidy);
  return picture;
}

static void the_check_finds_collisions(void **state) {
  (void)state;
  for (int obstacle = 0; obstacle < 3; obstacle++) {
    g_autoptr(Picture) picture = picture_new();
    picture_add_text(picture, (Vector){0, 0}, "label", FONT_LABEL, INK_BLACK);
    assert_clear(picture, NULL);
    if (obstacle == 0)
      picture_add_text(picture, (Vector){30, 10}, "other", FONT_LABEL, INK_BLACK);
    else if (obstacle == 1)
      picture_add_circle(picture, (Vector){0, 30}, CELL_RADIUS, "", FONT_LABEL);
    else
      picture_add_line(picture, (Vector){-500, -300}, (Vector){500, 300}, (Stroke){.pen = 2});
    g_autofree char *collision = find_collision(picture);
    assert_non_null(collision);
  }
}

static void lists_are_two_aligned_rows_in_one_column(void **state) {
  (void)state;
  g_autoptr(Scene) scene = paired_lists("nsnmsn");
  g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
  Vector previous = {-INFINITY, centre_of(picture, "u₁").y};
  for (size_t i = 1; i <= 6; i++) {
    g_autofree char *upper_name = text_with_subscript("u", i);
    g_autofree char *lower_name = text_with_subscript("v", i);
    Vector upper = centre_of(picture, upper_name);
    Vector lower = centre_of(picture, lower_name);
    assert_true(upper.x > previous.x && upper.y == previous.y);
    assert_true(lower.x == upper.x && lower.y > upper.y);
    previous = upper;
  }
  assert_float_equal(centre_of(picture, "first").x, centre_of(picture, "u₁").x, 0.01);
  assert_float_equal(centre_of(picture, "tail").x, centre_of(picture, "v₆").x, 0.01);
  assert_float_equal(centre_of(picture, "match").x, centre_of(picture, "u₄").x, 0.01);
  assert_true(centre_of(picture, "fwd, back").y > centre_of(picture, "v₂").y);
  assert_int_equal(count_arrows(picture), 3 * 5 + 4 + 4);
  assert_true(box_width(picture_bounds(picture)) <= 3.4 * 72 * UNITS_PER_POINT);
  assert_int_equal(picture->conventions,
                   CONVENTION_SUMMARY | CONVENTION_BRAND | CONVENTION_MAYBE | CONVENTION_LINK);
}

static void a_sentinel_stands_first(void **state) {
  (void)state;
  g_autoptr(Scene) scene = paired_lists("nsn");
  close_ring(scene);
  g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
  assert_float_equal(centre_of(picture, "head").x, centre_of(picture, "v₀").x, 0.01);
  assert_true(centre_of(picture, "v₀").x < centre_of(picture, "v₁").x);
  assert_float_equal(centre_of(picture, "first").x, centre_of(picture, "v₁").x, 0.01);
}

// The upper list has already unlinked its third cell.
static void the_whole_list_gives_the_order(void **state) {
  (void)state;
  g_autoptr(Scene) scene = paired_lists("nnmnnn");
  for (size_t i = 0; i < scene->edges->len; i++) {
    SceneEdge *edge = &g_array_index(scene->edges, SceneEdge, i);
    edge->to = edge->from == 8 && edge->to == 6 ? 4 : edge->to;
  }
  g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
  assert_float_equal(centre_of(picture, "match").x, centre_of(picture, "u₃").x, 0.01);
  assert_float_equal(centre_of(picture, "last").x, centre_of(picture, "u₆").x, 0.01);
}

static void children_hang_on_their_own_side(void **state) {
  (void)state;
  g_autoptr(Scene) scene = scene_new();
  size_t right = scene_field(scene, "right", FIELD_POINTER);
  size_t left = scene_field(scene, "left", FIELD_POINTER);
  size_t parent = scene_field(scene, "parent", FIELD_POINTER);
  static const char *const names[] = {"top", "l", "r", "lr", "rl"};
  const size_t parents[] = {0, 0, 0, 1, 2};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    scene_add_cell(scene, 0, names[i], CELL_SINGLE);
    if (i > 0) {
      scene_add_edge(scene, parents[i], i, g_str_has_suffix(names[i], "l") ? left : right,
                     MARK_NONE);
      scene_add_edge(scene, i, parents[i], parent, MARK_NONE);
    }
  }
  g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
  for (size_t i = 1; i < G_N_ELEMENTS(names); i++) {
    Vector child = centre_of(picture, names[i]);
    Vector above = centre_of(picture, names[parents[i]]);
    assert_true(child.y > above.y);
    assert_true(g_str_has_suffix(names[i], "l") ? child.x < above.x : child.x > above.x);
  }
}

static void a_skip_list_is_a_row(void **state) {
  (void)state;
  g_autoptr(Scene) scene = scene_new();
  for (size_t i = 0; i < 5; i++) {
    scene_add_cell(scene, 0, "", CELL_SINGLE);
    if (i > 0)
      scene_add_edge(scene, i - 1, i, scene_field(scene, "next", FIELD_POINTER), MARK_NONE);
    if (i > 0 && i % 2 == 0)
      scene_add_edge(scene, i - 2, i, scene_field(scene, "skip", FIELD_POINTER), MARK_NONE);
  }
  g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
  assert_float_equal(centre_of(picture, "u₁").y, centre_of(picture, "u₅").y, 0.01);
}

// Two trees of a root and two leaves. `crossed` links each leaf to the other one opposite.
static Scene *paired_trees(bool crossed) {
  static const char *const labels[] = {"d₂", "d₁", "d₃"};
  Scene *scene = scene_new_pair("Old", "New");
  for (size_t i = 0; i < 6; i++) {
    scene_add_cell(scene, i / 3, labels[i % 3], CELL_SINGLE);
    if (i % 3 > 0)
      scene_add_edge(scene, i / 3 * 3, i,
                     scene_field(scene, i % 3 == 1 ? "left" : "right", FIELD_POINTER), MARK_NONE);
  }
  for (size_t i = 0; i < 3; i++)
    scene_add_link(scene, i, 3 + (crossed ? (3 - i) % 3 : i), MARK_NONE);
  return scene;
}

static void labels_stand_for_links_only_if_they_tell_them(void **state) {
  (void)state;
  for (int variant = 0; variant < 3; variant++) {
    g_autoptr(Scene) scene = paired_trees(variant == 1);
    g_array_set_size(scene->links, variant == 2 ? 2 : 3);
    g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
    g_autofree char *text = all_text(picture);
    assert_int_equal(strstr(text, "the same label correspond") != NULL, variant == 0);
    assert_int_equal(picture->conventions, variant == 0 ? 0 : CONVENTION_LINK);
  }
}

static void panels_side_by_side_share_their_rows(void **state) {
  (void)state;
  g_autoptr(FigureSet) figures = figure_set_new(NULL);
  Group *group = figure_set_add_group(figures, "name", "Title");
  group_add_scene(group, scene_new_pair("Upper", "Lower"), NULL);
  group_add_scene(group, paired_lists("n"), NULL);
  g_autoptr(Picture) sheet = figure_set_sheet(figures, SHEET_STYLE_DEFAULT, NULL);
  assert_float_equal(centre_of(sheet, "Upper").y, centre_of(sheet, "SList").y, 0.01);
  assert_float_equal(centre_of(sheet, "Lower").y, centre_of(sheet, "DList").y, 0.01);
}

// A variable would draw the last cell to the left.
static void numbered_cells_keep_their_order(void **state) {
  (void)state;
  g_autoptr(Scene) scene = scene_new();
  scene_add_variable(scene, scene_add_cell(scene, 0, "u₁", CELL_SINGLE), "x", MARK_NONE);
  scene_add_cell(scene, 0, "u₂", CELL_SUMMARY);
  scene_add_variable(scene, scene_add_cell(scene, 0, "u₃", CELL_SINGLE), "t", MARK_NONE);
  for (int follows = 0; follows <= 1; follows++) {
    scene->follows_labels = follows;
    g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
    assert_int_equal(centre_of(picture, "u₂").x < centre_of(picture, "u₃").x, follows);
  }
}

static void a_long_list_is_abridged_around_what_matters(void **state) {
  (void)state;
  g_autofree char *kinds = g_strnfill(40, 'n');
  g_autoptr(Scene) scene = paired_lists(kinds);
  scene_cell(scene, 2 * 20 + 1)->mark = MARK_HIGHLIGHT;
  g_autoptr(Scene) abridged = scene_abridged(scene);
  // Two at each end, three around the highlight, and two ellipses for the other 33.
  assert_int_equal(abridged->cells->len, 2 * 9);
  g_autoptr(Picture) picture = draw(abridged, LAYOUT_AUTOMATIC, NULL);
  assert_true(centre_of(picture, "16 more").x < centre_of(picture, "17 more").x);
  assert_true((picture->conventions & CONVENTION_HIGHLIGHT) != 0);
}

static const char *random_name(GRand *random) {
  static const char *const names[] = {"x",    "n", "cur", "before", "scan", "a_rather_long_name",
                                      "größe"};
  return names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))];
}

static size_t random_cell(GRand *random, const Scene *scene) {
  return (size_t)g_rand_int_range(random, 0, (int)scene->cells->len);
}

// As in the middle of a call: variables anywhere, and a few pointers changed.
static void lists_in_any_state_have_room_for_everything(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  for (int round = 0; round < 300; round++) {
    char kinds[8] = {0};
    for (int i = g_rand_int_range(random, 1, 8); i-- > 0;)
      kinds[i] = "nnnsm"[g_rand_int_range(random, 0, 5)];
    g_autoptr(Scene) scene = paired_lists(kinds);
    for (int i = g_rand_int_range(random, 0, 3); i-- > 0 && scene->edges->len > 0;) {
      SceneEdge *edge = &g_array_index(scene->edges, SceneEdge,
                                       g_rand_int_range(random, 0, (int)scene->edges->len));
      edge->to = (random_cell(random, scene) & ~(size_t)1) | (edge->from & 1);
      edge->mark |= round % 3 == 0 ? MARK_HIGHLIGHT : MARK_NONE;
    }
    if (round % 4 == 0)
      close_ring(scene);
    for (int i = 0; i < 3; i++)
      scene_add_variable(scene, random_cell(random, scene), random_name(random), MARK_NONE);
    g_autoptr(Picture) picture = draw(scene, LAYOUT_AUTOMATIC, NULL);
    g_autofree char *text = all_text(picture);
    assert_lacks(text, "No room");
  }
}

static Scene *random_scene(GRand *random) {
  static const char *const fields[] = {"n", "left", "right", "parent", "t[n]"};
  Scene *scene = g_rand_boolean(random) ? scene_new() : scene_new_pair("Old", "New");
  int count = g_rand_int_range(random, 1, 9);
  for (int i = 0; i < count; i++)
    scene_add_cell(scene, (size_t)i % scene->heap_count,
                   g_rand_int_range(random, 0, 5) == 0 ? random_name(random) : "",
                   g_rand_boolean(random) ? CELL_SINGLE : CELL_SUMMARY);
  for (int i = g_rand_int_range(random, 0, 3 * count); i > 0; i--) {
    size_t which = (size_t)g_rand_int_range(random, 0, G_N_ELEMENTS(fields));
    size_t field = scene_field(scene, fields[which], which == 4 ? FIELD_DERIVED : FIELD_POINTER);
    size_t from = random_cell(random, scene);
    size_t to = random_cell(random, scene);
    if (scene_cell(scene, from)->heap < scene_cell(scene, to)->heap)
      scene_add_link(scene, from, to, maybe_if(g_rand_boolean(random)));
    else
      scene_add_edge(scene, from, to, field, (Mark)g_rand_int_range(random, 0, 4));
  }
  for (int i = 0; i < 3; i++) {
    g_autofree char *variable = g_strdup_printf("var%d", i);
    g_autofree char *property = g_strdup_printf("is%d", i);
    scene_add_variable(scene, random_cell(random, scene), variable,
                       (Mark)g_rand_int_range(random, 0, 4));
    scene_add_property(scene, random_cell(random, scene), property,
                       (Mark)g_rand_int_range(random, 0, 4));
  }
  scene_add_note(scene, 0, "y = null", MARK_NONE);
  return scene;
}

// Every text in the font of arrows, above the notes, is the label of exactly one arrow.
static void assert_no_stray_label(const Picture *picture) {
  for (size_t i = 0; i < picture->shapes->len; i++) {
    const Shape *text = picture_shape(picture, i);
    if (text->kind != SHAPE_TEXT || text->font.size != FONT_LABEL.size || text->font.italic ||
        text->flush_left)
      continue;
    size_t owners = 0;
    for (size_t j = 0; j < picture->shapes->len; j++)
      owners +=
          picture_shape(picture, j)->kind == SHAPE_CURVE && picture_shape(picture, j)->label == i;
    assert_int_equal(owners, 1);
  }
}

// Nothing is lost either: what has no room is named below the figure.
static void no_label_collides_in_any_graph(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  g_autoptr(Graphviz) graphviz = graphviz_new();
  for (int round = 0; round < 240; round++) {
    g_autoptr(Scene) scene = random_scene(random);
    g_autoptr(Picture) picture = draw(scene, (LayoutKind)(round % 4), graphviz);
    g_autofree char *text = all_text(picture);
    for (size_t i = 0; i < scene->edges->len; i++)
      assert_contains(text, scene_field_at(scene, scene_edge(scene, i)->field)->name);
    assert_no_stray_label(picture);
    for (size_t i = 0; i < scene->variables->len; i++) {
      assert_contains(text, g_array_index(scene->variables, Annotation, i).name);
      assert_contains(text, g_array_index(scene->properties, Annotation, i).name);
    }
  }
}

static void a_sheet_keeps_its_parts_apart(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(Graphviz) graphviz = graphviz_new();
  g_autoptr(FigureSet) figures =
      figure_set_new("A title that is long enough to be broken into several lines, "
                     "since no sheet is anywhere near as wide as it is");
  figure_set_remark(figures, "A remark.");
  figure_set_add_group(figures, "empty", "An empty group");
  for (int i = 0; i < 9; i++)
    group_add_scene(
        figure_set_group_titled(figures, "name", i < 4 ? "One" : "Two"), random_scene(random),
        i % 2 == 0 ? NULL : "A caption that is longer than a small panel is wide, and wraps");
  Flowchart *flowchart = flowchart_new();
  for (size_t i = 0; i < 5; i++) {
    flowchart_add_box(flowchart, "location");
    flowchart_add_arrow(flowchart, i, (i + 1) % 5, "x = x->n", false);
    flowchart_add_arrow(flowchart, i, i / 2, "x == NULL", i == 3);
  }
  group_add_flowchart(figure_set_add_group(figures, "flow", "Flow"), flowchart, NULL);
  g_autoptr(Picture) sheet = figure_set_sheet(figures, SHEET_STYLE_DEFAULT, graphviz);
  assert_clear(sheet, NULL);
  g_autofree char *text = all_text(sheet);
  assert_contains(text, "x == NULL");
  assert_contains(text, "maybe (½)");
}

static void trimming_is_fair_and_counts_what_goes(void **state) {
  (void)state;
  g_autoptr(FigureSet) figures = figure_set_new(NULL);
  Group *small = figure_set_add_group(figures, "small", "Small");
  Group *large = figure_set_add_group(figures, "large", "Large");
  char kinds[21] = {0};
  for (size_t i = 0; i < 20; i++) {
    kinds[i] = 'n';
    group_merge_scene(large, paired_lists(kinds));
    group_merge_scene(small, paired_lists(i % 2 == 0 ? "n" : "nn"));
  }
  assert_int_equal(small->panels->len, 2);
  assert_int_equal(group_panel(small, 0)->structures, 10);
  figure_set_trim(figures, 7);
  assert_int_equal(small->panels->len, 2);
  assert_int_equal(large->panels->len, 5);
  assert_int_equal(large->omitted, 15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_check_finds_collisions),
      cmocka_unit_test(lists_are_two_aligned_rows_in_one_column),
      cmocka_unit_test(a_sentinel_stands_first),
      cmocka_unit_test(the_whole_list_gives_the_order),
      cmocka_unit_test(children_hang_on_their_own_side),
      cmocka_unit_test(a_skip_list_is_a_row),
      cmocka_unit_test(labels_stand_for_links_only_if_they_tell_them),
      cmocka_unit_test(panels_side_by_side_share_their_rows),
      cmocka_unit_test(numbered_cells_keep_their_order),
      cmocka_unit_test(a_long_list_is_abridged_around_what_matters),
      cmocka_unit_test(lists_in_any_state_have_room_for_everything),
      cmocka_unit_test(no_label_collides_in_any_graph),
      cmocka_unit_test(a_sheet_keeps_its_parts_apart),
      cmocka_unit_test(trimming_is_fair_and_counts_what_goes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
