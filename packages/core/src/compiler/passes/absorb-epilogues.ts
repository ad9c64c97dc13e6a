// Moves the bias, folded BatchNorm, residual and ReLU that follow a product into its kernel.
import type { EpilogueAttrs } from '../../primitives/kernel-attrs.ts';
import type { ScalarFunction } from '../../primitives/scalar-functions.ts';
import { unwrap } from '../fusion/expression.ts';
import { createInstruction, rewrite, uniformValue, type Instruction, type Program, type Value } from '../ir.ts';
import { collapse, denseLayout, type Layout } from '../layout.ts';

/** With fewer, most lanes of the kernel's vectors are idle, and a loop does better. */
const MIN_CHANNELS = 8;

/** The values of one row of an operand that is the same in every row. */
interface Row {
  readonly base: Value;
  readonly layout: Layout;
}

/** What follows a product, in the order that a kernel does it. */
interface Chain {
  readonly product: Instruction;
  readonly affine: { readonly fn: 'add' | 'subtract' | 'multiply'; readonly row: Row }[];
  addend?: Value;
  least?: number;
  most?: number;
}

const channelsOf = ({ shape }: Value): number => shape[shape.length - 1];

const isNarrow = ({ attrs }: Instruction): boolean => 'narrow' in attrs;

function isProduct({ op, inputs, outputs: [result] }: Instruction): boolean {
  if (op !== 'matmul' && op !== 'convolution' && op !== 'convolutionInputGradient') return false;
  const isBatched = op === 'matmul' && result.shape.slice(0, -2).some((extent) => extent > 1);
  const hasTerms = inputs.every(({ size }) => size > 0);
  return result.dtype === 'float32' && !isBatched && hasTerms && channelsOf(result) >= MIN_CHANNELS;
}

function rowOf(operand: Value, channels: number): Row | undefined {
  const { source } = operand;
  const [base, layout] =
    source.op === 'view' ? [source.inputs[0], source.attrs] : [operand, denseLayout(operand.shape)];
  const { shape, strides, offset } = collapse(layout);
  const along = (stride: number): Row => ({ base, layout: { shape: [channels], strides: [stride], offset } });
  if (shape.length === 1) return strides[0] === 0 || shape[0] === channels ? along(strides[0]) : undefined;
  return shape.length === 2 && strides[0] === 0 && shape[1] === channels ? along(strides[1]) : undefined;
}

/** Adds `user`, which reads the chain's `value`, if a kernel can do it at this point. */
function extend(chain: Chain, user: Instruction, value: Value): boolean {
  if (user.op === 'view') return unwrap(user.outputs[0]) === unwrap(value);
  if (user.op !== 'apply') return false;
  const { fn } = user.attrs;
  const narrow = isNarrow(chain.product);
  // A bfloat16 product rounds once, as it is stored.
  if (fn === 'cast') return narrow && ['bfloat16', 'float32'].includes(user.outputs[0].dtype);
  if (user.inputs.length !== 2 || (narrow && chain.product.op === 'convolutionInputGradient')) return false;
  const other = user.inputs[user.inputs[0] === value ? 1 : 0];
  if (fn === 'maximum' || fn === 'minimum') {
    const [end, bound] = [fn === 'maximum' ? 'least' : 'most', uniformValue(other) ?? NaN] as const;
    // oneDNN's bounds would turn NaN into a number.
    if (narrow) return false;
    const keepsOrder = end === 'least' ? bound <= (chain.most ?? Infinity) : bound >= (chain.least ?? -Infinity);
    if (chain[end] !== undefined || !keepsOrder) return false;
    chain[end] = bound;
    return true;
  }
  if ((chain.addend ?? chain.least ?? chain.most) !== undefined) return false;
  const row = rowOf(other, channelsOf(chain.product.outputs[0]));
  if (row !== undefined && (fn === 'add' || fn === 'multiply' || (fn === 'subtract' && user.inputs[0] === value))) {
    chain.affine.push({ fn, row });
    return true;
  }
  if (fn !== 'add' || unwrap(other).source.op === 'view') return false;
  chain.addend = other;
  return true;
}

/** Each chain, by its last instruction. Every value before that is used by the next alone. */
function findChains({ instructions, results, updates }: Program): Map<Instruction, Chain> {
  const soleUsers = new Map<Value, Instruction | undefined>();
  for (const user of instructions) {
    for (const input of user.inputs) soleUsers.set(input, soleUsers.has(input) ? undefined : user);
  }
  for (const value of [...results, ...updates.map((update) => update.value)]) soleUsers.delete(value);
  const chains = new Map<Instruction, Chain>();
  const taken = new Set<Instruction>();
  for (const product of instructions.filter(isProduct)) {
    const chain: Chain = { product, affine: [] };
    let last: Instruction | undefined;
    for (let [value] = product.outputs, user; (user = soleUsers.get(value)); [value] = user.outputs) {
      if (taken.has(user) || !extend(chain, user, value)) break;
      taken.add(user);
      if (user.op === 'apply') last = user;
    }
    if (last !== undefined) chains.set(last, chain);
  }
  return chains;
}

/** Per-channel steps are composed first, as in (x - m) * s + b = x * s + (b - m * s). */
export function absorbEpilogues(program: Program): Program {
  const chains = program.instructions.some(isProduct) ? findChains(program) : undefined;
  if (chains === undefined || chains.size === 0) return program;
  return rewrite(program, (instruction, emit, original, current) => {
    const chain = chains.get(original);
    if (chain === undefined) return undefined;
    const { op, attrs, inputs, outputs, label } = chain.product;
    const view = (base: Value, layout: Layout): Value =>
      emit(createInstruction('view', layout, [base], [{ dtype: base.dtype, shape: layout.shape }], label))[0];
    const apply = (fn: ScalarFunction, ...args: Value[]): Value =>
      emit(
        createInstruction('apply', { fn }, args, [{ dtype: 'float32', shape: args[0].shape }], instruction.label),
      )[0];

    let scale: Value | undefined;
    let shift: Value | undefined;
    for (const { fn, row } of chain.affine) {
      const strided = view(current(row.base), row.layout);
      const isReady = row.layout.strides[0] === 1 && strided.dtype === 'float32';
      const vector = isReady ? strided : apply('cast', strided);
      if (fn === 'multiply') scale = scale ? apply(fn, scale, vector) : vector;
      if (shift !== undefined) shift = apply(fn, shift, vector);
      else if (fn !== 'multiply') shift = fn === 'add' ? vector : apply('negative', vector);
    }
    const addend = chain.addend && view(current(unwrap(chain.addend)), denseLayout([chain.addend.size]));
    const { least = -Infinity, most = Infinity } = chain;
    const epilogue: EpilogueAttrs = { scaled: !!scale, shifted: !!shift, added: !!addend, least, most };
    const type = { dtype: original.outputs[0].dtype, shape: outputs[0].shape };
    const operands = [...inputs.map(current), ...[scale, shift, addend].filter((operand) => operand !== undefined)];
    const [result] = emit(createInstruction(op, { ...attrs, ...epilogue } as never, operands, [type], label));
    return [view(result, denseLayout(original.outputs[0].shape))];
  });
}
