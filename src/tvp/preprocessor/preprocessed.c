// Preprocessed text, and the map from its bytes back to the sources.
#include "tvp/preprocessor/preprocessed.h"

#include <string.h>

// Text from `offset` up to the next segment. It was either copied in one piece from `location`, or
// comes from the body of a macro that was called there.
typedef struct TextSegment {
  size_t offset;
  Location location;
  const Macro *macro;
} TextSegment;

// Locating a byte walks through its segment, so segments are kept short.
enum { SEGMENT_BYTES = 96 };

struct Preprocessed {
  const Source *source;
  Macros *macros;
  bool owns_macros;
  GString *text;
  GArray *segments;
  GArray *properties;      // of PropertiesMention
  const char *copied_upto; // in a source: what would continue the last segment
  bool is_paired;
};

static void clear_mention(void *mention) {
  g_free(((PropertiesMention *)mention)->path);
}

Preprocessed *preprocessed_new(const Source *source, const Preprocessed *earlier,
                               Diagnostics *diagnostics) {
  Preprocessed *preprocessed = g_new(Preprocessed, 1);
  *preprocessed =
      (Preprocessed){.source = source,
                     .macros = earlier ? earlier->macros : macros_new(diagnostics),
                     .owns_macros = !earlier,
                     .text = g_string_sized_new(source->length),
                     .segments = g_array_new(false, false, sizeof(TextSegment)),
                     .properties = g_array_new(false, false, sizeof(PropertiesMention))};
  g_array_set_clear_func(preprocessed->properties, clear_mention);
  TextSegment first = {.location = {source, 1, 1}};
  g_array_append_val(preprocessed->segments, first);
  return preprocessed;
}

Macros *preprocessed_macros(const Preprocessed *preprocessed) {
  return preprocessed->macros;
}

void preprocessed_free(Preprocessed *preprocessed) {
  if (!preprocessed)
    return;
  if (preprocessed->owns_macros)
    macros_free(preprocessed->macros);
  g_string_free(preprocessed->text, true);
  g_array_unref(preprocessed->segments);
  g_array_unref(preprocessed->properties);
  g_free(preprocessed);
}

// A comment may hold curly quotes, so no error would tell that they hide the name of a file.
static void straighten_quotes(char *text) {
  char *out = text;
  for (const char *next = text; *next;) {
    bool curly = strncmp(next, "\u201c", 3) == 0 || strncmp(next, "\u201d", 3) == 0;
    *out++ = (char)(curly ? '"' : *next);
    next += curly ? 3 : 1;
  }
  *out = '\0';
}

static void collect_properties(Preprocessed *preprocessed, const Lexeme *comment) {
  if (!memchr(comment->text, '@', comment->length))
    return;
  g_autofree char *text = lexeme_dup(comment);
  straighten_quotes(text);
  for (const char *next = text; (next = strstr(next, "@properties"));) {
    next += strlen("@properties");
    next += strspn(next, " \t");
    size_t length = *next == '"' ? strcspn(next + 1, "\"\n") : 0;
    if (length > 0 && next[length + 1] == '"') {
      PropertiesMention mention = {g_strndup(next + 1, length), comment->location};
      g_array_append_val(preprocessed->properties, mention);
    }
  }
}

static bool continues_segment(const Preprocessed *preprocessed, const Lexeme *lexeme) {
  const GArray *segments = preprocessed->segments;
  const TextSegment *last = &g_array_index(segments, TextSegment, segments->len - 1);
  if (lexeme->macro != last->macro || lexeme->location.source != last->location.source)
    return false;
  if (lexeme->macro)
    return lexeme->location.line == last->location.line &&
           lexeme->location.column == last->location.column;
  return lexeme->text == preprocessed->copied_upto &&
         preprocessed->text->len - last->offset < SEGMENT_BYTES;
}

static bool opens_paired_block(const Lexeme *lexeme) {
  return lexeme->kind == LEXEME_KEYWORD &&
         (lexeme_is(lexeme, "%class") || lexeme_is(lexeme, "%subtype") ||
          lexeme_is(lexeme, "%preserve") || lexeme_is(lexeme, "%refactoring"));
}

void preprocessed_append(Preprocessed *preprocessed, const Lexeme *lexeme) {
  if (!continues_segment(preprocessed, lexeme)) {
    TextSegment segment = {preprocessed->text->len, lexeme->location, lexeme->macro};
    g_array_append_val(preprocessed->segments, segment);
  }
  preprocessed->is_paired |= opens_paired_block(lexeme);
  if (lexeme->kind == LEXEME_COMMENT)
    collect_properties(preprocessed, lexeme);
  if (lexeme->kind == LEXEME_COMMENT || lexeme->kind == LEXEME_BLANK) {
    g_string_append_c(preprocessed->text, ' ');
    preprocessed->copied_upto = lexeme->length == 1 ? lexeme->text + 1 : NULL;
  } else {
    g_string_append_len(preprocessed->text, lexeme->text, (gssize)lexeme->length);
    preprocessed->copied_upto = lexeme->text + lexeme->length;
  }
}

const char *preprocessed_text(const Preprocessed *preprocessed) {
  return preprocessed->text->str;
}

size_t preprocessed_length(const Preprocessed *preprocessed) {
  return preprocessed->text->len;
}

const Source *preprocessed_source(const Preprocessed *preprocessed) {
  return preprocessed->source;
}

bool preprocessed_is_paired(const Preprocessed *preprocessed) {
  return preprocessed->is_paired;
}

const PropertiesMention *preprocessed_properties(const Preprocessed *preprocessed, size_t *count) {
  *count = preprocessed->properties->len;
  return (const void *)preprocessed->properties->data;
}

static const TextSegment *segment_at(const Preprocessed *preprocessed, size_t offset) {
  const TextSegment *segments = &g_array_index(preprocessed->segments, TextSegment, 0);
  size_t low = 0;
  size_t high = preprocessed->segments->len;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (segments[middle].offset <= offset)
      low = middle;
    else
      high = middle;
  }
  return &segments[low];
}

Location preprocessed_locate(const Preprocessed *preprocessed, size_t offset) {
  offset = MIN(offset, preprocessed->text->len);
  const TextSegment *segment = segment_at(preprocessed, offset);
  Location location = segment->location;
  if (!segment->macro)
    location_advance(&location, preprocessed->text->str + segment->offset,
                     offset - segment->offset);
  return location;
}

void preprocessed_note_macro(const Preprocessed *preprocessed, size_t offset,
                             Diagnostics *diagnostics) {
  const Macro *macro = segment_at(preprocessed, offset)->macro;
  if (macro)
    diagnostics_note(diagnostics, macro->location, "this comes from the macro '%s', defined %s",
                     macro->name, macro->location.source ? "here" : "with -D");
}

void preprocess_warn_unread_defines(const PreprocessOptions *options, const Preprocessed *first,
                                    const Preprocessed *second, Diagnostics *diagnostics) {
  for (const char *const *option = options->defines; option && *option; option++) {
    if (!macros_option_was_read(first->macros, *option) &&
        !(second && macros_option_was_read(second->macros, *option)))
      diagnostics_warning(diagnostics, (Location){0}, "-D%s has no effect: nothing in %s reads it",
                          *option, first->source->name);
  }
}
