// Boolean circuits whose wires carry square matrices of bits: what formulas are compiled to.
//
// A matrix has a row and a column for each node, so it holds a relation on two variables. A unary
// relation is a matrix with equal rows, or with equal columns. Any further variable is fixed to one
// node at a time. Fixed variables are numbered by level, from 1.
//
// Every gate first takes the conjunction of its operands and then applies its operation. Any
// operand can be complemented, which gives disjunction. Equal gates are built only once, so all
// formulas of an analysis share their common parts, whatever their variables are called.
#pragma once

#include "logic/planes.h"

// Where a variable's node comes from: the row, the column, or (from 1 up) the node fixed at a
// level.
typedef int Place;
enum { PLACE_ROW = -1, PLACE_COLUMN = -2 };

// Twice the index of a gate, plus 1 for its complement.
typedef uint32_t Wire;
enum { WIRE_TRUE, WIRE_FALSE };

static inline Wire wire_not(Wire wire) {
  return wire ^ 1;
}

// The index of a gate whose matrix is 0 outside the nodes, and so can be read by the engine.
typedef uint32_t Output;

typedef enum CircuitOperation {
  GATE_AND,           // the conjunction as it is
  GATE_IDENTITY,      // its diagonal
  GATE_TRANSPOSE,     // rows for columns
  GATE_ANY_IN_ROW,    // fills each row that is not empty
  GATE_ANY_IN_COLUMN, // fills each column that is not empty
  GATE_ROW_AT,        // repeats the row of the node fixed at level `parameter`
  GATE_COLUMN_AT,     // repeats the column of that node
  GATE_COMPOSE,       // the relational product with the Output `second`
  GATE_CLOSURE,       // the paths whose inner nodes are in plane `parameter` of ac
  GATE_LOOP,          // the union of `second`, fixing level `parameter` to each node of row 0
  GATE_TUPLE,         // plane `parameter` of the wide atom at `second` in Circuit.atoms
} CircuitOperation;

// The operands of a gate come in this order, the cheapest first.
typedef enum CircuitOperandKind {
  OPERAND_COLUMNS, // a unary or nullary plane, for the column's node
  OPERAND_ROWS,    // a unary plane, for the row's node
  OPERAND_MATRIX,  // a binary plane
  OPERAND_GATE,
  OPERAND_KINDS,
} CircuitOperandKind;

typedef struct CircuitOperand {
  uint32_t index; // a PlaneSlot's position, or that of a gate
  Lane flip;      // all ones if the operand is complemented
  uint8_t plane;
  uint8_t kind;
} CircuitOperand;

// The nodes among which a conjunction starts. Nearly every gate asks for ac, so it is no operand.
typedef enum Range { RANGE_ALL, RANGE_MAY_EXIST, RANGE_EXISTS, RANGES } Range;

typedef struct Gate {
  uint8_t operation;
  uint8_t ranges[2]; // of the columns, and of the rows
  uint32_t parameter;
  uint32_t second;
  uint32_t level;               // the highest on which the value depends, or 0
  uint32_t first;               // its operands start here in Circuit.operands,
  uint32_t ends[OPERAND_KINDS]; // and those of each kind end here
} Gate;

typedef struct Circuit {
  const Layout *layout;
  GArray *gates;    // of Gate; the first is the empty conjunction
  GArray *operands; // of CircuitOperand
  GArray *atoms;    // of int: for each wide atom its predicate, then a Place for each argument
  Output empty;     // of WIRE_FALSE
  size_t levels;    // one more than the highest in use
  struct CircuitBuilder *builder;
} Circuit;

Circuit *circuit_new(const Layout *layout);
void circuit_free(Circuit *circuit);

// A conjunction of any length: begin it, add its operands, end it. Conjunctions may nest.
size_t circuit_begin_and(const Circuit *circuit);
void circuit_add(Circuit *circuit, Wire wire);
Wire circuit_end_and(Circuit *circuit, size_t begun);

Wire circuit_and(Circuit *circuit, Wire a, Wire b);
Wire circuit_or(Circuit *circuit, Wire a, Wire b);

// A plane of a predicate, with its arguments taken from these places.
Wire circuit_atom(Circuit *circuit, size_t predicate, Plane plane, const Place *places);
// Whether two places hold the same node.
Wire circuit_same(Circuit *circuit, Place a, Place b);
// A relation between row and column, with its arguments taken from these places instead.
Wire circuit_place(Circuit *circuit, Wire relation, Place first, Place second);

// Whether the relation holds for some node in `place`, which is the row or the column.
Wire circuit_any(Circuit *circuit, Wire relation, Place place);
Wire circuit_compose(Circuit *circuit, Wire left, Wire right);
Wire circuit_closure(Circuit *circuit, Wire step, Plane inner_nodes);
// Whether `body` holds with some column of `candidates` fixed at `level`. No higher level may be
// free in either.
Wire circuit_loop(Circuit *circuit, Wire candidates, Place level, Wire body);

Output circuit_output(Circuit *circuit, Wire wire);

// Adds to a set of Changes those that can make the output gain a bit.
void circuit_find_causes(Circuit *circuit, Output output, uint64_t *changes);
