import { TensorloomError } from '../errors.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { stringTensor, stringsOf } from '../tensor/constant.ts';
import { isPlain, type DType } from '../tensor/dtype.ts';
import { bytesOf } from '../tensor/elements.ts';
import { sizeOf, type Shape } from '../tensor/shape.ts';
import { Storage } from '../tensor/storage.ts';
import { PackedStrings, allocatePositions } from '../tensor/strings.ts';
import { EagerTensor } from '../tensor/tensor.ts';

const MOVES = [
  'reshape',
  'broadcast',
  'transpose',
  'slice',
  'pad',
  'concat',
  'gather',
  'gatherRuns',
  'replace',
  'select',
];
const COMPARISONS = ['equal', 'notEqual'];

/** Whether they are all one string, as a scalar is once it has been broadcast. */
function isRepeated({ starts, ends, count }: PackedStrings): boolean {
  const start = starts[0];
  const end = ends[0];
  for (let i = 1; i < count; i++) if (starts[i] !== start || ends[i] !== end) return false;
  return count > 0;
}

type Shortcut = (inputs: readonly EagerTensor[], attrs: Attrs, shape: Shape) => PackedStrings | undefined;

/** The commonest moves of strings, done with no stand-ins where their operands allow. */
const SHORTCUTS: Readonly<Record<string, Shortcut | undefined>> = {
  broadcast([input], _, shape) {
    const { bytes, starts, ends, count } = stringsOf(input);
    const repeated = ([position]: Int32Array): Int32Array => allocatePositions(sizeOf(shape)).fill(position);
    return count === 1 ? new PackedStrings(bytes, repeated(starts), repeated(ends)) : undefined;
  },
  concat: (inputs, { axis }, shape) =>
    sizeOf(shape.slice(0, axis as number)) === 1 ? PackedStrings.concat(inputs.map(stringsOf)) : undefined,
  slice([input], { start, step }, shape) {
    if (shape.length !== 1 || (step as number[])[0] !== 1) return undefined;
    const [{ starts, ends }, [from]] = [stringsOf(input), start as number[]];
    return stringsOf(input).select(starts.slice(from, from + shape[0]), ends.slice(from, from + shape[0]));
  },
  gather([source, indices]) {
    const [, , extent] = source.shape;
    // Reading the indices here repays itself only if they pick few of the strings.
    if (source.size !== extent || indices.size > Math.max(extent / 4, 1)) return undefined;
    const picks = indices.knownValues() as number[];
    // The kernel says what is wrong with an index.
    return picks.every((pick) => pick >= 0 && pick < extent)
      ? stringsOf(source).gather(Int32Array.from(picks))
      : undefined;
  },
};

/**
 * Runs a primitive that only moves or compares elements on strings or variants, by standing an int32 in for each one.
 * So every op made of such primitives takes those dtypes with no code of its own.
 */
export function runOnObjects(
  op: Op,
  inputs: readonly EagerTensor[],
  attrs: Attrs,
  run: (inputs: EagerTensor[]) => EagerTensor[],
): EagerTensor[] {
  const dtype = inputs.find((input) => !isPlain(input.dtype))?.dtype as DType;
  const action = (attrs.fn ?? attrs.combine ?? op.primitive) as string;
  const comparing = dtype === 'string' && COMPARISONS.includes(action);
  if (!comparing && !MOVES.includes(action)) {
    throw new TensorloomError('Unimplemented', `'${action}' needs numbers, got ${dtype}.`);
  }
  if (action === 'reshape') return [inputs[0].share(attrs.shape as Shape)];
  const shortcut = dtype === 'string' ? SHORTCUTS[action] : undefined;
  if (shortcut !== undefined) {
    const shape = op.infer(inputs, attrs)[0].shape as Shape;
    const strings = shortcut(inputs, attrs, shape);
    if (strings !== undefined) return [stringTensor(strings, shape)];
  }

  const numbers = new Map<string, number>();
  const single = comparing ? inputs.find((input) => isRepeated(stringsOf(input))) : undefined;
  let next = 0;
  const numbersOf = (input: EagerTensor): Int32Array => {
    if (single !== undefined) return stringsOf(input).differences(stringsOf(single).at(0));
    if (comparing) return stringsOf(input).numbered(numbers);
    const positions = allocatePositions(input.size);
    for (let i = 0; i < positions.length; i++) positions[i] = next + i;
    next += positions.length;
    return positions;
  };
  const standIns = inputs.map((input) =>
    isPlain(input.dtype) ? input : new EagerTensor('int32', input.shape, Storage.ofBytes(bytesOf(numbersOf(input)))),
  );

  const [result] = run(standIns);
  if (comparing) return [result];
  const sources = inputs.filter((input) => !isPlain(input.dtype));
  const positions = result.data('int32');
  if (dtype === 'string')
    return [stringTensor(PackedStrings.concat(sources.map(stringsOf)).gather(positions), result.shape)];
  const objects = sources.flatMap(({ storage }) => storage.objects as object[]);
  const picked = Array.from(positions, (position) => objects[position]);
  return [new EagerTensor(dtype, result.shape, Storage.ofObjects(picked))];
}
