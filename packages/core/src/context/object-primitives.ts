import { TensorloomError } from '../errors.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { isPlain, type DType } from '../tensor/dtype.ts';
import { bytesOf } from '../tensor/elements.ts';
import { Storage } from '../tensor/storage.ts';
import { EagerTensor } from '../tensor/tensor.ts';

const MOVES = ['reshape', 'broadcast', 'transpose', 'slice', 'pad', 'concat', 'gather', 'replace', 'select'];
const COMPARISONS = ['equal', 'notEqual'];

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

  const objects: object[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (object: object): number => {
    if (!comparing) return objects.push(object) - 1;
    const text = Buffer.from(object as Uint8Array).toString('latin1');
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  };
  const standIns = inputs.map((input) => {
    const elements = input.storage.objects;
    if (elements === undefined) return input;
    return new EagerTensor('int32', input.shape, Storage.ofBytes(bytesOf(Int32Array.from(elements, numberOf))));
  });

  const [result] = run(standIns);
  if (comparing) return [result];
  const picked = Array.from(result.data('int32'), (number) => objects[number]);
  return [new EagerTensor(dtype, result.shape, Storage.ofObjects(picked))];
}
