#pragma once

#include <string_view>

#include "loop/loop.h"
#include "loop/routines/routine.h"

// Each of these finds the routine for the best instruction set of this CPU. The result is empty if there is none.
namespace tensorloom::loop {

// The scalar functions, by their names in `SCALAR_FUNCTIONS`. Where two families have one, the earlier is faster.
Function FindArithmetic(std::string_view name, DType lane);
Function FindVectorMath(std::string_view name, DType lane);
Function FindGuardedMath(std::string_view name, DType lane);
Function FindLibraryFunction(std::string_view name, DType lane);
Function FindSpecialFunction(std::string_view name, DType lane);

// From a dtype to its lane, from a real lane to any real dtype but a half, from float32 to a half, and between complex
// lanes.
Function FindConversion(DType from, DType to);

// Two float32 functions in one pass, with the same rounding as in two. `inner` gives operand `position` of `outer`. The
// result takes the operands of `inner` and then the others of `outer`.
Function FindFused(std::string_view inner, std::string_view outer, int position);

// Strides and pitch are in elements.
struct Rectangle {
  int64_t rows;
  int64_t columns;
  int64_t offset;
  int64_t row_stride;
  int64_t column_stride;
  // From one row of the destination to the next.
  int64_t pitch;
};

using Gather = void (*)(void* out, const void* in, const Rectangle& rectangle);

// What moves elements of one size.
struct Mover {
  // Touches nothing outside the rectangle.
  Gather gather;
  // Repeats each of `rows` elements `columns` times. It may write up to a block too many.
  void (*spread)(void* out, const void* in, int64_t rows, int64_t columns);
  // Fills one block with the element at `in`, which may be its first.
  void (*fill)(void* out, const void* in);
  Routine copy;
};

Mover FindMover(size_t element_size);

// Writes the offsets of the rectangle's elements, and reads nothing.
Gather FindIndexWriter(DType lane);

// A reduction across tiles goes in two levels: a bounded number of values are folded into partials, which have the
// lane's type, and those are flushed into totals, which are wider.
struct Reducer {
  using Fold = void (*)(void* partials, const Source* operands, int64_t count, int64_t width);

  // Combines each row of a dense tile.
  void (*rows)(void* out, const void* in, int64_t rows, int64_t columns) = nullptr;
  // Folds element i into partial i % width. Unless `count` is at most `width`, that is a whole number of blocks.
  Fold fold = nullptr;
  // As `fold`, of the product of two operands. Only some reducers have it.
  Fold fold_products = nullptr;
  void (*reset)(void* partials, int64_t width, void* totals, int64_t columns) = nullptr;
  // Combines partial i into total i % columns, and resets it.
  void (*flush)(void* partials, int64_t width, void* totals, int64_t columns) = nullptr;
  void (*merge)(void* totals, const void* others, int64_t columns) = nullptr;
  void (*finish)(void* out, const void* totals, int64_t columns) = nullptr;
  size_t total_size = 0;
};

Reducer FindReducer(Combine combine, DType lane);

}  // namespace tensorloom::loop
