// What a search covered, and what it noticed on the way.
#pragma once

#include "apps/preserve/trace_search.h"
#include "search/search.h"

// A phrase such as "all sequences of 7 calls with 2 data values, 60 random ones of 50 calls, ...".
void search_format_bounds(const SearchResult *result, GString *out);
void search_format_bounds_json(const SearchResult *result, const char *key, GString *json);

// Reports those facts, and each of result->warnings at its source line, with its sequence.
void search_report_warnings(const SearchResult *result, Diagnostics *diagnostics);

// A phrase such as "all runs of up to 12 free choices, and 200 random ones of up to 400".
void trace_search_format_bounds(const TraceSearch *search, GString *out);
void trace_search_format_bounds_json(const TraceSearch *search, const char *key, GString *json);
