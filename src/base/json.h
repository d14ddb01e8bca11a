// Writes JSON on one line, placing the commas and escaping the strings.
//
// Inside an object every value has a key; inside an array and at the top the key is NULL.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

void json_begin_object(GString *json, const char *key);
void json_end_object(GString *json);
void json_begin_array(GString *json, const char *key);
void json_end_array(GString *json);

// Adds a value that is JSON already.
void json_raw(GString *json, const char *key, const char *value);

// A NULL value is written as null.
void json_string(GString *json, const char *key, const char *value);
void json_integer(GString *json, const char *key, int64_t value);
void json_number(GString *json, const char *key, double value);
void json_bool(GString *json, const char *key, bool value);
