// Draws styles and values.
#include "search/sampler.h"

Sampler sampler_new(uint32_t seed, const GArray *constants) {
  return (Sampler){g_rand_new_with_seed(seed), constants, 1, false};
}

void sampler_clear(Sampler *sampler) {
  g_rand_free(sampler->random);
}

void sampler_draw_style(Sampler *sampler) {
  static const size_t spreads[] = {2, 3, 5, 12, 100, 1000};
  sampler->spread = spreads[sampler_below(sampler, G_N_ELEMENTS(spreads))];
  sampler->likes_constants = sampler_below(sampler, 2);
}

void sampler_fill_urn(const Sampler *sampler, const GPtrArray *items, GPtrArray *urn) {
  static const size_t weights[] = {0, 0, 1, 1, 2, 8};
  const bool is_even = sampler_below(sampler, 4) == 0;
  g_ptr_array_set_size(urn, 0);
  while (urn->len == 0 && items->len > 0)
    for (size_t i = 0; i < items->len; i++)
      for (size_t n = is_even ? 1 : weights[sampler_below(sampler, G_N_ELEMENTS(weights))]; n > 0;
           n--)
        g_ptr_array_add(urn, items->pdata[i]);
}

static Value draw_int(const Sampler *sampler, Type type) {
  static const Value offsets[] = {0, 0, 0, 0, 1, 1, -1, -1, 2, -2};
  const GArray *constants = sampler->constants;
  const bool is_special = sampler_below(sampler, 6) < (sampler->likes_constants ? 3 : 1);
  if (is_special && type.bits > 0 && sampler_below(sampler, 4) == 0)
    return sampler_below(sampler, 2) ? type_greatest(type) : type_least(type);
  // Boundary cases lie at 0, 1 and 2, however wide the spread is.
  Value value = (Value)sampler_below(sampler, sampler_below(sampler, 4) ? sampler->spread : 3);
  if (is_special && constants->len > 0) {
    const Value constant = g_array_index(constants, Value, sampler_below(sampler, constants->len));
    const Value offset = offsets[sampler_below(sampler, G_N_ELEMENTS(offsets))];
    if (!integer_apply(OPERATOR_ADD, constant, offset, &value))
      value = constant;
  }
  // The minus sign of a literal is an operator, so the constants may lack their negatives.
  return type_clamp(type, value > 0 && sampler_below(sampler, 8) == 0 ? -value : value);
}

Value sampler_value(const Sampler *sampler, Type type) {
  if (type.kind == TYPE_INT)
    return draw_int(sampler, type);
  g_assert(type.kind == TYPE_BOOL || type.kind == TYPE_DATA);
  return type.kind == TYPE_BOOL ? (Value)sampler_below(sampler, 2)
                                : 1 + (Value)sampler_below(sampler, sampler->spread);
}
