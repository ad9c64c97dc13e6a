// An all-reduce is two ops, a start and a finish, so that other work can run between them.
import {
  attr,
  bytesPerElement,
  constant,
  defineOp,
  input,
  invalidArgument,
  isInteger,
  isPlain,
} from '@tensorloom/core';
import { isComplex, type DType, type PlainDType, type Tensor } from '@tensorloom/core';
import { registerGradient } from '@tensorloom/gradients';
import { zerosLike } from '@tensorloom/ops';

export const COMBINES = ['sum', 'max', 'min'] as const;

export type Combine = (typeof COMBINES)[number];

/** Replicas that can exchange tensors. All those of one exchange have one dtype. */
export interface Group {
  readonly size: number;
  /** Gives a ticket. */
  start(tensors: readonly Tensor[], combine: Combine): number;
  finish(ticket: number, tensors: readonly Tensor[]): Tensor[];
}

const EXCHANGED = ['float32', 'float64', 'int32', 'int64'] as const;

/** Ops name their group by its place here, since an attr is plain data. */
const groups: Group[] = [];

function keyOf(group: Group): number {
  return groups.includes(group) ? groups.indexOf(group) : groups.push(group) - 1;
}

const exchange = { group: attr.int(0), combine: attr.oneOf(...COMBINES) };

const Start = defineOp('_AllReduceStart', {
  inputs: { values: input.list('T', EXCHANGED) },
  attrs: exchange,
  outputs: ['ticket'],
  stateful: true,
  collective: 'start',
  infer: () => ({ dtype: 'uint32', shape: [] }),
  host: ({ values, group, combine }) => constant(groups[group].start(values, combine), { dtype: 'uint32' }),
});

const Finish = defineOp('_AllReduceFinish', {
  inputs: { ticket: input.tensor('uint32'), values: input.list('T', EXCHANGED) },
  attrs: exchange,
  outputs: ['results[]'],
  stateful: true,
  collective: 'finish',
  infer: ({ values }) => [values.map(({ type }) => type)],
  host: ({ ticket, values, group }) => [groups[group].finish(ticket.item(), values)],
});

registerGradient(Finish, ({ values, group, combine }, { gradients }) => ({
  values() {
    if (combine !== 'sum') throw invalidArgument(`only a sum over replicas has a gradient, got the ${combine}.`);
    const upstream = values.map((value, index) => gradients[index] ?? zerosLike(value));
    return allReduce(groups[group], upstream, 'sum');
  },
}));

function exchangedAs(dtype: DType): DType {
  if (!isPlain(dtype) || isComplex(dtype)) throw invalidArgument(`the values must be real numbers, got ${dtype}.`);
  if (EXCHANGED.includes(dtype as 'float32')) return dtype;
  return isInteger(dtype) || dtype === 'bool' ? 'int64' : 'float32';
}

/** Positions, from the last to the first, which is the order in which a backward pass gives gradients. */
function intoBuckets(tensors: readonly Tensor[], bucketBytes: number): number[][] {
  const buckets: number[][] = [];
  const open = new Map<DType, { bytes: number; positions: number[] }>();
  for (const [position, { dtype, size }] of [...tensors.entries()].reverse()) {
    let bucket = open.get(dtype);
    if (bucket === undefined || bucket.bytes >= bucketBytes) {
      open.set(dtype, (bucket = { bytes: 0, positions: [] }));
      buckets.push(bucket.positions);
    }
    bucket.positions.push(position);
    bucket.bytes += Math.max(size, 0) * bytesPerElement(dtype as PlainDType);
  }
  return buckets;
}

const inDType = (tensor: Tensor, dtype: DType): Tensor => (tensor.dtype === dtype ? tensor : tensor.cast(dtype));

/** Combines each tensor with its like on the other replicas. Every bucket is started before any is waited for. */
export function allReduce(
  group: Group,
  tensors: readonly Tensor[],
  combine: Combine,
  bucketBytes = Infinity,
): Tensor[] {
  const operands = tensors.map((tensor) => inDType(tensor, exchangedAs(tensor.dtype)).operand());
  const buckets = intoBuckets(operands, bucketBytes).map((positions) => ({
    positions,
    args: { values: positions.map((position) => operands[position]), group: keyOf(group), combine },
  }));
  const tickets = buckets.map(({ args }) => Start(args));
  const results: Tensor[] = [];
  buckets.forEach(({ positions, args }, index) => {
    const [combined] = Finish({ ...args, ticket: tickets[index] });
    positions.forEach((position, at) => (results[position] = inDType(combined[at], tensors[position].dtype)));
  });
  return results;
}
