// Opcodes come in runs that differ only in their type or their operand, so each run is a row of a
// table, and an opcode's place in its run says the rest.
#include "front/java/bytecode.h"

#include "base/each.h"
#include "front/java/descriptor.h"
#include "ir/floats.h"

// The first opcode of each run.
enum {
  NOP = 0x00,
  ACONST_NULL = 0x01,
  ICONST_M1 = 0x02,
  BIPUSH = 0x10,
  LDC = 0x12,
  ILOAD = 0x15,
  ILOAD_0 = 0x1a,
  IALOAD = 0x2e,
  ISTORE = 0x36,
  ISTORE_0 = 0x3b,
  IASTORE = 0x4f,
  POP = 0x57,
  DUP = 0x59,
  SWAP = 0x5f,
  IADD = 0x60,
  INEG = 0x74,
  ISHL = 0x78,
  IUSHR = 0x7c,
  IAND = 0x7e,
  IINC = 0x84,
  I2L = 0x85,
  LCMP = 0x94,
  IFEQ = 0x99,
  GOTO = 0xa7,
  JSR = 0xa8,
  TABLESWITCH = 0xaa,
  IRETURN = 0xac,
  GETSTATIC = 0xb2,
  INVOKEVIRTUAL = 0xb6,
  INVOKEINTERFACE = 0xb9,
  INVOKEDYNAMIC = 0xba,
  NEW = 0xbb,
  NEWARRAY = 0xbc,
  ANEWARRAY = 0xbd,
  ARRAYLENGTH = 0xbe,
  ATHROW = 0xbf,
  CHECKCAST = 0xc0,
  MONITORENTER = 0xc2,
  WIDE = 0xc4,
  MULTIANEWARRAY = 0xc5,
  IFNULL = 0xc6,
  GOTO_W = 0xc8,
  JSR_W = 0xc9,
  RESERVED = 0xca,
};

typedef struct Decoder {
  const ClassFile *file;
  ByteReader reader;
  size_t start; // the offset of the instruction at hand
  bool is_wide;
  JvmInstruction *instruction;
} Decoder;

// Each gets the place of the opcode in its run, and returns whether the instruction is intact.
typedef bool DecodeOperands(Decoder *decoder, size_t place);

// ---- Constants and variables

static bool small_constant(Decoder *decoder, size_t place) {
  static const int8_t values[] = {-1, 0, 1, 2, 3, 4, 5, 0, 1, 0, 1, 2, 0, 1};
  PoolConstant *constant = &decoder->instruction->constant;
  const char type = "IIIIIIIJJFFFDD"[place];
  const Type floating = {.kind = TYPE_INT, .bits = type == 'F' ? 32 : 64, .is_float = true};
  constant->tag = type == 'I'   ? CONSTANT_INTEGER
                  : type == 'J' ? CONSTANT_LONG
                  : type == 'F' ? CONSTANT_FLOAT
                                : CONSTANT_DOUBLE;
  constant->number =
      type == 'I' || type == 'J' ? values[place] : float_bits(floating, values[place]);
  return true;
}

static bool pushed_constant(Decoder *decoder, size_t place) {
  ByteReader *reader = &decoder->reader;
  decoder->instruction->constant =
      (PoolConstant){.tag = CONSTANT_INTEGER,
                     .number = place == 0 ? (int8_t)reader_u1(reader) : (int16_t)reader_u2(reader)};
  return true;
}

static ConstantTag read_constant(Decoder *decoder, size_t bytes) {
  decoder->instruction->constant =
      *class_file_constant(decoder->file, reader_number(&decoder->reader, bytes));
  return decoder->instruction->constant.tag;
}

static bool pooled_constant(Decoder *decoder, size_t place) {
  return read_constant(decoder, place == 0 ? 1 : 2) != CONSTANT_NONE;
}

static bool variable(Decoder *decoder, size_t place) {
  decoder->instruction->type = "IJFDL"[place];
  decoder->instruction->slot = (uint16_t)reader_number(&decoder->reader, 1 + decoder->is_wide);
  return true;
}

static bool low_variable(Decoder *decoder, size_t place) {
  decoder->instruction->type = "IJFDL"[place / 4];
  decoder->instruction->slot = place % 4;
  return true;
}

static bool increment(Decoder *decoder, size_t place) {
  variable(decoder, place);
  decoder->instruction->count =
      decoder->is_wide ? (int16_t)reader_u2(&decoder->reader) : (int8_t)reader_u1(&decoder->reader);
  return true;
}

static bool typed(Decoder *decoder, size_t place) {
  decoder->instruction->type = "IJFDLBCS"[place];
  return true;
}

// ---- The stack and arithmetic

static bool popped(Decoder *decoder, size_t place) {
  decoder->instruction->count = 1 + (int32_t)place;
  return true;
}

static bool duplicated(Decoder *decoder, size_t place) {
  decoder->instruction->count = 1 + (int32_t)place / 3;
  decoder->instruction->slot = place % 3;
  return true;
}

static bool arithmetic(Decoder *decoder, size_t place) {
  decoder->instruction->op = OPERATOR_ADD + place / 4;
  return typed(decoder, place % 4);
}

static bool shift(Decoder *decoder, size_t place) {
  decoder->instruction->op = OPERATOR_SHIFT_LEFT + place / 2;
  return typed(decoder, place % 2);
}

static bool bitwise(Decoder *decoder, size_t place) {
  decoder->instruction->op = OPERATOR_AND + place / 2;
  return typed(decoder, place % 2);
}

static bool conversion(Decoder *decoder, size_t place) {
  decoder->instruction->type = "IIIJJJFFFDDDIII"[place];
  decoder->instruction->count = (unsigned char)"JFDIFDIJDIJFBCS"[place];
  return true;
}

static bool comparison(Decoder *decoder, size_t place) {
  decoder->instruction->type = "JFFDD"[place];
  decoder->instruction->count = place % 2 ? -1 : 1;
  return true;
}

// ---- Jumps. Until all is decoded, a target is an offset.

static size_t read_target(Decoder *decoder, size_t bytes) {
  const uint64_t bits = reader_number(&decoder->reader, bytes);
  const int64_t offset = (int64_t)decoder->start + (bytes == 2 ? (int16_t)bits : (int32_t)bits);
  return offset < 0 ? decoder->reader.length : (size_t)offset;
}

static bool condition(Decoder *decoder, size_t place) {
  static const Operator operators[] = {OPERATOR_EQUAL,   OPERATOR_NOT_EQUAL,
                                       OPERATOR_LESS,    OPERATOR_GREATER_EQUAL,
                                       OPERATOR_GREATER, OPERATOR_LESS_EQUAL};
  JvmInstruction *instruction = decoder->instruction;
  instruction->op = operators[place % 6];
  instruction->type = place < 12 ? 'I' : 'L';
  instruction->count = place < 6 ? 1 : 2;
  instruction->target = read_target(decoder, 2);
  return true;
}

static bool null_condition(Decoder *decoder, size_t place) {
  condition(decoder, place);
  decoder->instruction->type = 'L';
  return true;
}

static bool near_jump(Decoder *decoder, G_GNUC_UNUSED size_t place) {
  decoder->instruction->target = read_target(decoder, 2);
  return true;
}

static bool far_jump(Decoder *decoder, G_GNUC_UNUSED size_t place) {
  decoder->instruction->target = read_target(decoder, 4);
  return true;
}

static bool subroutine(Decoder *decoder, size_t place) {
  return place == 0 ? near_jump(decoder, 0) : variable(decoder, 0);
}

static bool switch_table(Decoder *decoder, size_t place) {
  ByteReader *reader = &decoder->reader;
  JvmInstruction *instruction = decoder->instruction;
  const bool is_dense = place == 0;
  reader_take(reader, -reader->position % 4);
  instruction->target = read_target(decoder, 4);
  instruction->cases = g_array_new(false, false, sizeof(JvmCase));
  const int64_t first = is_dense ? (int32_t)reader_u4(reader) : 1;
  const int64_t last = (int32_t)reader_u4(reader);
  for (int64_t i = first; i <= last && !reader->has_overrun; i++) {
    JvmCase added = {.key = is_dense ? (int32_t)i : (int32_t)reader_u4(reader)};
    added.target = read_target(decoder, 4);
    g_array_append_val(instruction->cases, added);
  }
  return true;
}

static bool returned(Decoder *decoder, size_t place) {
  decoder->instruction->type = "IJFDLV"[place];
  return true;
}

// ---- Objects

static bool field(Decoder *decoder, size_t place) {
  decoder->instruction->operation += place;
  return read_constant(decoder, 2) == CONSTANT_FIELD;
}

static bool method(Decoder *decoder, size_t place) {
  decoder->instruction->operation += place;
  const ConstantTag tag = read_constant(decoder, 2);
  return tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
}

static bool interface_method(Decoder *decoder, size_t place) {
  const bool is_intact = method(decoder, place);
  reader_u2(&decoder->reader);
  return is_intact;
}

static bool call_site(Decoder *decoder, G_GNUC_UNUSED size_t place) {
  const ConstantTag tag = read_constant(decoder, 2);
  reader_u2(&decoder->reader);
  return tag == CONSTANT_INVOKE_DYNAMIC &&
         decoder->instruction->constant.number < decoder->file->bootstraps->len;
}

static bool class(Decoder *decoder, size_t place) {
  decoder->instruction->operation += place;
  return read_constant(decoder, 2) == CONSTANT_CLASS;
}

static bool primitive_array(Decoder *decoder, G_GNUC_UNUSED size_t place) {
  static const char *const classes[] = {[4] = "[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
  const uint8_t code = reader_u1(&decoder->reader);
  decoder->instruction->count = 1;
  decoder->instruction->constant.text = code < G_N_ELEMENTS(classes) ? classes[code] : NULL;
  return decoder->instruction->constant.text != NULL;
}

static bool reference_array(Decoder *decoder, size_t place) {
  if (!class(decoder, place))
    return false;
  PoolConstant *constant = &decoder->instruction->constant;
  g_autofree char *component = descriptor_of_class(constant->text);
  g_autofree char *array = g_strconcat("[", component, NULL);
  constant->text = g_string_chunk_insert_const(decoder->file->strings, array);
  decoder->instruction->count = 1;
  return class_name_is_valid(array);
}

static bool nested_arrays(Decoder *decoder, size_t place) {
  if (!class(decoder, place))
    return false;
  const size_t count = reader_u1(&decoder->reader);
  decoder->instruction->count = (int32_t)count;
  return count > 0 && strspn(decoder->instruction->constant.text, "[") >= count;
}

static bool no_operands(G_GNUC_UNUSED Decoder *decoder, G_GNUC_UNUSED size_t place) {
  return true;
}

static const struct {
  uint8_t first;
  JvmOperation operation;
  DecodeOperands *decode; // NULL: no instruction starts so
} RUNS[] = {
    {NOP, JVM_NOTHING, no_operands},
    {ACONST_NULL, JVM_NULL, no_operands},
    {ICONST_M1, JVM_CONSTANT, small_constant},
    {BIPUSH, JVM_CONSTANT, pushed_constant},
    {LDC, JVM_CONSTANT, pooled_constant},
    {ILOAD, JVM_LOAD, variable},
    {ILOAD_0, JVM_LOAD, low_variable},
    {IALOAD, JVM_ARRAY_LOAD, typed},
    {ISTORE, JVM_STORE, variable},
    {ISTORE_0, JVM_STORE, low_variable},
    {IASTORE, JVM_ARRAY_STORE, typed},
    {POP, JVM_POP, popped},
    {DUP, JVM_DUPLICATE, duplicated},
    {SWAP, JVM_SWAP, no_operands},
    {IADD, JVM_ARITHMETIC, arithmetic},
    {INEG, JVM_NEGATE, typed},
    {ISHL, JVM_ARITHMETIC, shift},
    {IUSHR, JVM_UNSIGNED_SHIFT, typed},
    {IAND, JVM_ARITHMETIC, bitwise},
    {IINC, JVM_INCREMENT, increment},
    {I2L, JVM_CONVERT, conversion},
    {LCMP, JVM_COMPARE, comparison},
    {IFEQ, JVM_IF, condition},
    {GOTO, JVM_SWITCH, near_jump},
    {JSR, JVM_SUBROUTINE, subroutine},
    {TABLESWITCH, JVM_SWITCH, switch_table},
    {IRETURN, JVM_RETURN, returned},
    {GETSTATIC, JVM_GET_STATIC, field},
    {INVOKEVIRTUAL, JVM_INVOKE_VIRTUAL, method},
    {INVOKEINTERFACE, JVM_INVOKE_VIRTUAL, interface_method},
    {INVOKEDYNAMIC, JVM_INVOKE_DYNAMIC, call_site},
    {NEW, JVM_NEW, class},
    {NEWARRAY, JVM_NEW_ARRAY, primitive_array},
    {ANEWARRAY, JVM_NEW_ARRAY, reference_array},
    {ARRAYLENGTH, JVM_ARRAY_LENGTH, no_operands},
    {ATHROW, JVM_THROW, no_operands},
    {CHECKCAST, JVM_CAST, class},
    {MONITORENTER, JVM_MONITOR, no_operands},
    {WIDE, JVM_NOTHING, NULL},
    {MULTIANEWARRAY, JVM_NEW_ARRAY, nested_arrays},
    {IFNULL, JVM_IF, null_condition},
    {GOTO_W, JVM_SWITCH, far_jump},
    {JSR_W, JVM_SUBROUTINE, far_jump},
    {RESERVED, JVM_NOTHING, NULL},
};

static bool decode_instruction(Decoder *decoder) {
  decoder->start = decoder->reader.position;
  uint8_t opcode = reader_u1(&decoder->reader);
  decoder->is_wide = opcode == WIDE;
  if (decoder->is_wide)
    opcode = reader_u1(&decoder->reader);
  size_t run = G_N_ELEMENTS(RUNS) - 1;
  while (RUNS[run].first > opcode)
    run--;
  *decoder->instruction = (JvmInstruction){.operation = RUNS[run].operation, .target = NO_INDEX};
  return RUNS[run].decode && RUNS[run].decode(decoder, opcode - RUNS[run].first) &&
         !decoder->reader.has_overrun;
}

// ---- The Code attribute

// By offset, the index of the instruction that starts there, or NO_INDEX. The end counts as one.
typedef struct OffsetMap {
  size_t *indices;
  size_t length;
} OffsetMap;

static size_t index_at(OffsetMap map, size_t offset) {
  return offset <= map.length ? map.indices[offset] : NO_INDEX;
}

static bool decode_instructions(Bytecode *code, Decoder decoder, OffsetMap map) {
  for (size_t i = 0; i <= map.length; i++)
    map.indices[i] = NO_INDEX;
  GArray *all = code->instructions;
  while (decoder.reader.position < map.length) {
    map.indices[decoder.reader.position] = all->len;
    decoder.instruction =
        &g_array_index(g_array_set_size(all, all->len + 1), JvmInstruction, all->len - 1);
    if (!decode_instruction(&decoder))
      return false;
  }
  bool is_intact = all->len > 0 && !instruction_goes_on(bytecode_at(code, all->len - 1));
  FOR_EACH_VALUE (JvmInstruction, instruction, all) {
    if (instruction->target != NO_INDEX)
      is_intact &= (instruction->target = index_at(map, instruction->target)) != NO_INDEX;
    if (instruction->cases)
      FOR_EACH_VALUE (JvmCase, each, instruction->cases)
        is_intact &= (each->target = index_at(map, each->target)) != NO_INDEX;
  }
  map.indices[map.length] = all->len;
  return is_intact;
}

static bool read_handlers(Bytecode *code, const ClassFile *file, ByteReader *reader,
                          OffsetMap map) {
  for (size_t count = reader_u2(reader); count > 0; count--) {
    JvmHandler handler = {.start = index_at(map, reader_u2(reader))};
    handler.end = index_at(map, reader_u2(reader));
    handler.target = index_at(map, reader_u2(reader));
    const uint16_t class = reader_u2(reader);
    handler.class = class_file_text(file, class, CONSTANT_CLASS);
    if (handler.start >= handler.end || handler.end == NO_INDEX ||
        handler.target >= code->instructions->len || (class != 0 && !handler.class))
      return false;
    g_array_append_val(code->handlers, handler);
  }
  return true;
}

// Debugging information means nothing to a run, so what is damaged there is passed over.
static void read_lines(Bytecode *code, ByteReader reader, OffsetMap map) {
  for (size_t count = reader_u2(&reader); count > 0 && !reader.has_overrun; count--) {
    const size_t index = index_at(map, reader_u2(&reader));
    const uint16_t line = reader_u2(&reader);
    if (index < code->instructions->len)
      g_array_index(code->instructions, JvmInstruction, index).line = line;
  }
}

static void read_names(Bytecode *code, const ClassFile *file, ByteReader reader, OffsetMap map) {
  for (size_t count = reader_u2(&reader); count > 0 && !reader.has_overrun; count--) {
    const size_t start = reader_u2(&reader), length = reader_u2(&reader);
    SlotName name = {index_at(map, start), index_at(map, start + length),
                     .name = class_file_text(file, reader_u2(&reader), CONSTANT_UTF8)};
    reader_u2(&reader);
    name.slot = reader_u2(&reader);
    g_array_append_val(code->names, name);
  }
}

static void clear_instruction(gpointer instruction) {
  g_clear_pointer(&((JvmInstruction *)instruction)->cases, g_array_unref);
}

Bytecode *bytecode_decode(const ClassFile *file, const ClassMember *method) {
  g_autoptr(Bytecode) code = g_new(Bytecode, 1);
  *code = (Bytecode){g_array_new(false, true, sizeof(JvmInstruction)),
                     g_array_new(false, false, sizeof(JvmHandler)),
                     g_array_new(false, false, sizeof(SlotName))};
  g_array_set_clear_func(code->instructions, clear_instruction);
  ByteReader reader = method->code;
  reader_u4(&reader); // the room for the stack and the variables
  const ByteReader bytes = reader_take(&reader, reader_u4(&reader));
  if (bytes.length > UINT16_MAX)
    return NULL;
  g_autofree size_t *indices = g_new(size_t, bytes.length + 1);
  const OffsetMap map = {indices, bytes.length};
  if (!decode_instructions(code, (Decoder){.file = file, .reader = bytes}, map) ||
      !read_handlers(code, file, &reader, map))
    return NULL;
  for (size_t count = reader_u2(&reader); count > 0; count--) {
    const char *name = NULL;
    const ByteReader attribute = class_file_attribute(file, &reader, &name);
    if (g_str_equal(name, "LineNumberTable"))
      read_lines(code, attribute, map);
    else if (g_str_equal(name, "LocalVariableTable"))
      read_names(code, file, attribute, map);
  }
  uint32_t line = 0;
  FOR_EACH_VALUE (JvmInstruction, instruction, code->instructions)
    line = instruction->line = instruction->line ? instruction->line : line;
  return reader.has_overrun ? NULL : g_steal_pointer(&code);
}

void bytecode_free(Bytecode *code) {
  if (!code)
    return;
  g_array_unref(code->instructions);
  g_array_unref(code->handlers);
  g_array_unref(code->names);
  g_free(code);
}

const char *bytecode_slot_name(const Bytecode *code, uint16_t slot, size_t instruction) {
  FOR_EACH_VALUE (const SlotName, name, code->names)
    if (name->slot == slot && name->start <= instruction && instruction < name->end)
      return name->name;
  return NULL;
}
