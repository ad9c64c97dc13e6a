import { TensorloomError } from '../errors.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { stringTensor, stringsOf } from '../tensor/constant.ts';
import { isPlain, type DType } from '../tensor/dtype.ts';
import { bytesOf } from '../tensor/elements.ts';
import type { Shape } from '../tensor/shape.ts';
import { Storage } from '../tensor/storage.ts';
import { StringWriter, allocatePositions, type PackedStrings } from '../tensor/strings.ts';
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

/** The strings at some positions in `sources`, which are counted through one after another. */
function pickStrings(sources: readonly PackedStrings[], positions: Int32Array): PackedStrings {
  if (sources.length === 1) return sources[0].gather(positions);
  const firsts = [0];
  const owners = allocatePositions(sources.reduce((total, { count }) => total + count, 0));
  sources.forEach(({ count }, owner) => {
    firsts.push(firsts[owner] + count);
    owners.fill(owner, firsts[owner], firsts[owner + 1]);
  });
  const out = new StringWriter(positions.length);
  for (let i = 0; i < positions.length; i++) {
    const owner = owners[positions[i]];
    out.appendString(sources[owner], positions[i] - firsts[owner]).end();
  }
  return out.finish();
}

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

  const numbers = new Map<string, number>();
  let next = 0;
  const numbersOf = (input: EagerTensor): Int32Array => {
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
  if (dtype === 'string') return [stringTensor(pickStrings(sources.map(stringsOf), positions), result.shape)];
  const objects = sources.flatMap(({ storage }) => storage.objects as object[]);
  const picked = Array.from(positions, (position) => objects[position]);
  return [new EagerTensor(dtype, result.shape, Storage.ofObjects(picked))];
}
