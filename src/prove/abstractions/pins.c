#include "prove/abstractions/pins.h"

#include "prove/abstractions/reachability.h"

size_t pin_holders(const Lowering *lowering) {
  return lowering->model->problem->interface->passes_objects ? HOLDER_COUNT : 1;
}

const char *pin_name(const Lowering *lowering, const char *stem, Side side, Holder holder,
                     size_t number) {
  return script_text(lowering->script, "%s%s%zu_%s", holder == HOLDER_OTHER ? "other_" : "", stem,
                     number + 1, side_letter(side));
}

GPtrArray *holder_pins(const Lowering *lowering, Side side, Holder holder) {
  GPtrArray *pins = g_ptr_array_new();
  FOR_EACH_ABSTRACTION_WITH (add_pins, abstraction)
    if (holder < pin_holders(lowering))
      abstraction->add_pins(lowering, side, holder, pins);
  return pins;
}

GPtrArray *side_pins(const Lowering *lowering, Side side) {
  GPtrArray *pins = holder_pins(lowering, side, HOLDER_RECEIVER);
  g_ptr_array_extend_and_steal(pins, holder_pins(lowering, side, HOLDER_OTHER));
  return pins;
}

bool side_has_pins(const Lowering *lowering, Side side) {
  g_autoptr(GPtrArray) pins = side_pins(lowering, side);
  return pins->len > 0;
}

GPtrArray *pin_predicates(const Lowering *lowering, Holder holder) {
  Script *script = lowering->script;
  GPtrArray *names = g_ptr_array_new();
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) pins = holder_pins(lowering, side, holder);
    FOR_EACH (const char, pin, pins) {
      g_ptr_array_add(names, (gpointer)pin);
      g_ptr_array_add(names, (gpointer)script_text(script, "r[%s]", pin));
      FOR_EACH (const HeapField, link, lowering->model->fields)
        if (is_link(link) && link->side == side)
          g_ptr_array_add(names, (gpointer)script_text(script, "via[%s,%s]", link->predicate, pin));
    }
  }
  return names;
}

// ---- Moving pins. Which pin marks a node says nothing about the heap, so any exchange is sound.

static const Formula *leads_to(const Lowering *lowering, Side side, Holder holder,
                               const char *pin) {
  return FORMULA(lowering->script, "E(v) @1 & ($2(v) | (|/{via[f, $2](v) : f in Link_$3}))",
                 roots_reach(lowering, side, holder, NULL, "v"), pin, side_letter(side));
}

static Point exchange(Lowering *lowering, Point from, Side side, const char *one,
                      const char *another) {
  return CALL(lowering->script, from, "ExchangePins_$1($2, $3)", side_letter(side), one, another);
}

Point pin_take_over(Lowering *lowering, Point from, Side side, Holder holder, const char *own,
                    const char *spare) {
  Script *script = lowering->script;
  const Formula *misplaced = FORMULA(script, "!@1 & @2", leads_to(lowering, side, holder, own),
                                     leads_to(lowering, side, holder, spare));
  const Point done = script_assume(script, from, "pins in place", script_not(script, misplaced));
  from = script_assume(script, from, "pins out of place", misplaced);
  script_link(script, exchange(lowering, from, side, own, spare), done);
  return done;
}

Point pins_keep(Lowering *lowering, Point from, Holder holder) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) own = holder_pins(lowering, side, HOLDER_RECEIVER);
    g_autoptr(GPtrArray) others = holder_pins(lowering, side, HOLDER_OTHER);
    FOR_EACH (const char, other, others) {
      if (holder == HOLDER_OTHER)
        from = exchange(lowering, from, side, own->pdata[other_index], other);
      from = CALL(lowering->script, from, "ReleasePin_$1($2)", side_letter(side), other);
    }
  }
  return from;
}
