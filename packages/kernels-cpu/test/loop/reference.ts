// What a loop means, one element at a time. Floats are numbers, and integers and bools are BigInts.
import {
  bytesPerElement,
  decodeData,
  encodeElements,
  integerRange,
  isFloat,
  isUnsigned,
  sizeOf,
} from '@tensorloom/core';

const bitsOf = (dtype) => 8 * bytesPerElement(dtype);
const clamp = (x, least, greatest) => (x < least ? least : x > greatest ? greatest : x);
const distance = (b, dtype) => clamp(b, 0n, BigInt(bitsOf(dtype) - 1));
const floorMod = (a, b) => (Number(a % b) !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b);
const isBig = (x) => typeof x === 'bigint';

function integerPower(base, exponent) {
  if (exponent === 0n) return 1n;
  return BigInt.asUintN(64, integerPower(base, exponent / 2n) ** 2n * (exponent % 2n === 1n ? base : 1n));
}

/** The functions whose results are exact or correctly rounded. Each gets its operands and then their dtype. */
export const EXACT_FUNCTIONS = {
  negative: (x) => -x,
  abs: (x) => (isBig(x) ? (x < 0 ? -x : x) : Math.abs(x)),
  sign: (x) => (isBig(x) ? clamp(x, -1n, 1n) : Math.sign(x)),
  floor: Math.floor,
  ceil: Math.ceil,
  round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  sqrt: Math.sqrt,
  not: (x, dtype) => (dtype === 'bool' ? 1n - x : ~x),
  populationCount: (x, dtype) => BigInt(BigInt.asUintN(bitsOf(dtype), x).toString(2).replaceAll('0', '').length),
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  floorDivide: (a, b, dtype) => (isBig(a) ? (a - floorMod(a, b)) / b : Math.floor(toLane(a / b, dtype))),
  floorMod,
  truncateMod: (a, b) => a % b,
  maximum: (a, b) => (a > b || Number.isNaN(a) ? a : b),
  minimum: (a, b) => (a < b || Number.isNaN(a) ? a : b),
  equal: (a, b) => BigInt(a === b),
  notEqual: (a, b) => BigInt(a !== b),
  less: (a, b) => BigInt(a < b),
  lessEqual: (a, b) => BigInt(a <= b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  leftShift: (a, b, dtype) => a << distance(b, dtype),
  rightShift: (a, b, dtype) => a >> distance(b, dtype),
  select: (condition, a, b) => (condition ? a : b),
};

const FUNCTIONS = { ...EXACT_FUNCTIONS, pow: integerPower };
const COMBINE = { sum: FUNCTIONS.add, product: FUNCTIONS.multiply, max: FUNCTIONS.maximum, min: FUNCTIONS.minimum };

/** The value as a loop holds it. */
function toLane(x, dtype) {
  if (isFloat(dtype)) {
    const rounded = dtype === 'float64' ? x : Math.fround(x);
    return Math.abs(rounded) < (dtype === 'float64' ? 2 ** -1022 : 2 ** -126) ? rounded * 0 : rounded;
  }
  if (dtype === 'bool') return BigInt(Number(x) !== 0);
  return (isUnsigned(dtype) ? BigInt.asUintN : BigInt.asIntN)(bitsOf(dtype), BigInt(x));
}

/** The values as memory holds them. */
function toMemory(values, dtype) {
  if (!isFloat(dtype)) return values.map((x) => toLane(x, dtype));
  const lanes = values.map((x) => toLane(Number(x), dtype));
  return Array.from(decodeData(encodeElements(lanes, dtype), dtype));
}

function cast(values, dtype) {
  if (isFloat(dtype) || dtype === 'bool' || isBig(values[0])) return toMemory(values, dtype);
  const saturate = (x) => clamp(BigInt(Math.trunc(clamp(x, -1e30, 1e30))), ...integerRange(dtype));
  return values.map((x) => (Number.isNaN(x) ? 0n : saturate(x)));
}

function offsetsOf(shape, { offset, strides }) {
  return shape.reduce(
    (offsets, extent, axis) =>
      offsets.flatMap((at) => Array.from({ length: extent }, (_, i) => at + i * strides[axis])),
    [offset],
  );
}

function asRead(values, dtype) {
  return toMemory(values, dtype).map((x) => {
    if (dtype === 'bool') return x === 1n;
    return isBig(x) && bitsOf(dtype) < 64 ? Number(x) : x;
  });
}

/** The elements of each output of a sketch. */
export function interpret(sketch) {
  const [rows, columns] = [sizeOf(sketch.rows), sizeOf(sketch.columns)];
  const tabulate = (length, at) => Array.from({ length }, (_, i) => at(i));
  const values = [];
  const outputs = [];

  for (const { op, dtype, ...instruction } of sketch.instructions) {
    const arg = values[instruction.arg];
    const combine = (first, count, stride) => {
      const terms = tabulate(count, (i) => arg[first + i * stride]);
      return terms.reduce((a, b) =>
        isBig(a) ? toLane(COMBINE[instruction.combine](a, b), dtype) : COMBINE[instruction.combine](a, b),
      );
    };
    let value;
    if (op === 'load') {
      const data = toMemory(sketch.inputs[instruction.input].values, dtype);
      value = offsetsOf(sketch.shape, instruction.access).map((at) => data[at]);
    } else if (op === 'index') {
      value = toMemory(offsetsOf(sketch.shape, instruction.access), dtype);
    } else if (op === 'constant') {
      value = new Array(sketch.size).fill(toLane(decodeData(instruction.bytes, dtype)[0], dtype));
    } else if (op === 'apply' && instruction.fn === 'cast') {
      value = cast(values[instruction.args[0]], dtype);
    } else if (op === 'apply') {
      const operandType = sketch.dtypeOf(instruction.args.at(-1));
      const at = (i) => FUNCTIONS[instruction.fn](...instruction.args.map((id) => values[id][i]), operandType);
      value = tabulate(sketch.size, (i) => toLane(at(i), dtype));
    } else if (op === 'reduceColumns') {
      const totals = tabulate(sketch.size / columns, (row) => toLane(combine(row * columns, columns, 1), dtype));
      value = tabulate(sketch.size, (i) => totals[Math.floor(i / columns)]);
    } else if (op === 'reduceRows') {
      const total = (i) => combine((i - (i % columns)) * rows + (i % columns), rows, columns);
      outputs[instruction.output] = asRead(tabulate(sketch.size / rows, total), dtype);
    } else {
      const stored = instruction.per === 'row' ? arg.filter((_, i) => i % columns === 0) : arg;
      outputs[instruction.output] = asRead(stored, dtype);
    }
    values.push(value);
  }
  return outputs;
}

/** Describes the first element in which a run differs from the reference. The sign of a zero does not count. */
export function firstDifference(sketch) {
  const expected = interpret(sketch);
  for (const [output, elements] of sketch.run().entries()) {
    const at = elements.findIndex((x, i) => x !== expected[output][i] && !Object.is(x, expected[output][i]));
    if (at >= 0) return `output ${output}, element ${at}: got ${elements[at]}, not ${expected[output][at]}`;
  }
  return undefined;
}
