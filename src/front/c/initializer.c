// Initializers in braces (C17, 6.7.9). libclang shows them as they are written, so designators and
// braces that are left out are followed here.
#include "front/c/body.h"

#include "base/each.h"

// A struct, a union or an array that is being filled.
typedef struct OpenAggregate {
  CXType type;
  size_t offset;
  GArray *members;  // CXCursor; empty for an array
  int64_t position; // of the member or element that comes next
} OpenAggregate;

typedef struct BitSpan {
  size_t start;
  size_t end;
} BitSpan;

typedef struct InitializerWalk {
  CBody *body;
  GArray *open;  // OpenAggregate, the outermost first
  GArray *given; // BitSpan
  size_t given_end;
  GArray *parts;
} InitializerWalk;

// A bit-field without a name takes no value.
static enum CXVisitorResult add_member(CXCursor member, CXClientData members) {
  g_autofree char *name = string_take(clang_getCursorSpelling(member));
  if (!clang_Cursor_isBitField(member) || *name)
    g_array_append_val(members, member);
  return CXVisit_Continue;
}

static void open_aggregate_clear(OpenAggregate *aggregate) {
  g_array_unref(aggregate->members);
}

static void enter(InitializerWalk *walk, CXType type, size_t offset) {
  const OpenAggregate added = {type, offset, g_array_new(false, false, sizeof(CXCursor)), 0};
  if (!ctype_is_array(type))
    clang_Type_visitFields(type, add_member, added.members);
  g_array_append_val(walk->open, added);
}

static OpenAggregate *innermost(const InitializerWalk *walk) {
  return &g_array_index(walk->open, OpenAggregate, walk->open->len - 1);
}

static bool is_full(const OpenAggregate *aggregate) {
  return aggregate->position >= (ctype_is_array(aggregate->type)
                                     ? clang_getArraySize(aggregate->type)
                                     : aggregate->members->len);
}

// The member or element that comes next, as a place within the whole.
static CPlace next_place(const InitializerWalk *walk) {
  const OpenAggregate *aggregate = innermost(walk);
  CPlace place = {.offset = aggregate->offset};
  if (ctype_is_array(aggregate->type)) {
    place.type = ctype_pointee(aggregate->type);
    place.offset += (size_t)(aggregate->position * clang_Type_getSizeOf(place.type));
    return place;
  }
  const CXCursor member = cursor_at(aggregate->members, (size_t)aggregate->position);
  return place_select(place, member, (size_t)clang_Cursor_getOffsetOfField(member));
}

// A union takes one value.
static void advance(InitializerWalk *walk) {
  for (;;) {
    OpenAggregate *aggregate = innermost(walk);
    aggregate->position =
        ctype_is_union(aggregate->type) ? aggregate->members->len : aggregate->position + 1;
    if (!is_full(aggregate) || walk->open->len == 1)
      return;
    g_array_set_size(walk->open, walk->open->len - 1);
  }
}

// Each of these returns false if the initializer is not supported.

static bool descend(InitializerWalk *walk) {
  const CPlace place = next_place(walk);
  if (!ctype_is_aggregate(place.type))
    return false;
  enter(walk, place.type, place.offset);
  return !is_full(innermost(walk));
}

static bool follow_designator(InitializerWalk *walk, CXCursor designator) {
  OpenAggregate *aggregate = innermost(walk);
  if (designator.kind != CXCursor_MemberRef)
    return ctype_is_array(aggregate->type) && cursor_evaluate(designator, &aggregate->position) &&
           !is_full(aggregate);
  FOR_EACH_VALUE (const CXCursor, member, aggregate->members)
    if (clang_equalCursors(*member, clang_getCursorReferenced(designator))) {
      aggregate->position = member_index;
      return true;
    }
  return false;
}

// libclang shows `[1][3]` just as it shows GNU C's range `[1 ... 3]`.
static bool follow_designators(InitializerWalk *walk, CXCursor item) {
  g_autoptr(GArray) children = cursor_children(item);
  g_array_set_size(walk->open, 1);
  for (guint i = 0; i + 1 < children->len; i++) {
    const bool may_be_range = i > 0 && cursor_at(children, i).kind != CXCursor_MemberRef &&
                              cursor_at(children, i - 1).kind != CXCursor_MemberRef;
    if (may_be_range || (i > 0 && !descend(walk)) ||
        !follow_designator(walk, cursor_at(children, i)))
      return false;
  }
  return true;
}

// C leaves open whether a value that is overridden is still computed.
static bool claim(InitializerWalk *walk, CPlace place) {
  BitSpan span = {.start = 8 * place.offset + place.first_bit};
  span.end =
      span.start + (place.width ? place.width : 8 * (size_t)clang_Type_getSizeOf(place.type));
  if (span.start < walk->given_end)
    FOR_EACH_VALUE (const BitSpan, other, walk->given)
      if (span.start < other->end && other->start < span.end)
        return false;
  g_array_append_val(walk->given, span);
  walk->given_end = MAX(walk->given_end, span.end);
  return true;
}

// Whether the value is for all of such a member, and not for its first scalar.
static bool fills(CXCursor value, CXType type) {
  value = cursor_bare(value);
  if (!ctype_is_aggregate(type) || value.kind == CXCursor_InitListExpr)
    return true;
  return ctype_is_array(type)
             ? value.kind == CXCursor_StringLiteral && ctype_pointee(type).kind != CXType_Pointer &&
                   !ctype_is_aggregate(ctype_pointee(type))
             : clang_equalTypes(cursor_type(value), type);
}

// libclang shows an item with designators as an unexposed expression of type void.
static bool add_item(InitializerWalk *walk, CXCursor item) {
  const bool is_designated =
      item.kind == CXCursor_UnexposedExpr && cursor_type(item).kind == CXType_Void;
  const CXCursor value = is_designated ? cursor_last_child(item) : item;
  if (is_designated ? !follow_designators(walk, item) : is_full(innermost(walk)))
    return false;
  while (!fills(value, next_place(walk).type))
    if (!descend(walk))
      return false;
  const CPlace place = next_place(walk);
  if (clang_Type_getSizeOf(place.type) < 0 || !claim(walk, place))
    return false;
  const guint before = walk->parts->len;
  parts_add_value(walk->body, value, place.type, place.offset, walk->parts);
  if (place.width && walk->parts->len > before) {
    g_array_index(walk->parts, CPart, before).first_bit = place.first_bit;
    g_array_index(walk->parts, CPart, before).width = place.width;
  }
  advance(walk);
  return true;
}

void parts_add_list(CBody *body, CXCursor list, CXType type, size_t offset, GArray *parts) {
  g_autoptr(GArray) items = cursor_children(list);
  size_t writer = 0;
  if (operands_interfere(body, (const CXCursor *)items->data, items->len, false, &writer))
    refuse_order(body, list);
  if (items->len == 1 && cursor_is_zero(cursor_at(items, 0)))
    return;
  // A string may stand in braces of its own.
  if (items->len == 1 && cursor_bare(cursor_at(items, 0)).kind == CXCursor_StringLiteral &&
      fills(cursor_at(items, 0), type)) {
    parts_add_value(body, cursor_at(items, 0), type, offset, parts);
    return;
  }
  g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenAggregate));
  g_autoptr(GArray) given = g_array_new(false, false, sizeof(BitSpan));
  g_array_set_clear_func(open, (GDestroyNotify)open_aggregate_clear);
  InitializerWalk walk = {body, open, given, 0, parts};
  enter(&walk, type, offset);
  FOR_EACH_VALUE (const CXCursor, item, items)
    if (!add_item(&walk, *item)) {
      body_refuse(body, *item, "this initializer");
      return;
    }
}
