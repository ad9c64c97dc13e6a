// Freezing a graph turns its variables into constants. These are told from other constants by what reads them.
import { byName, type Step } from '../graphdef/import/steps.ts';

/** Each op with weights, and the positions of those among its inputs. */
const WEIGHTED: readonly (readonly [RegExp, readonly number[]])[] = [
  [/^_?Fused(Conv2D|DepthwiseConv2dNative|MatMul)$/, [1, 2, 3]],
  [/^(Conv[23]D(BackpropInput(V2)?)?|DepthwiseConv2dNative|BiasAdd(V1)?|Prelu)$/, [1]],
  [/^((Batch)?MatMul(V[23])?|Einsum)$/, [0, 1]],
  [/^FusedBatchNorm(V[23])?$/, [1, 2]],
  [/^Gather(V2)?$/, [0]],
];

const PASSES_ON: ReadonlySet<string> = new Set(['Identity', 'Enter', 'Switch', 'Reshape', 'ExpandDims', 'Transpose']);

/** The constants that are filters, matrices, biases, embeddings, or the scales and offsets of batch normalisation. */
export function weightsAmong(steps: readonly Step[]): Step[] {
  const named = byName(steps);
  const reached = new Set(
    steps.flatMap(({ op, inputs }) => {
      const positions = WEIGHTED.find(([ops]) => ops.test(op))?.[1] ?? [];
      return positions.flatMap((position) => named.get(inputs[position]?.node) ?? []);
    }),
  );
  for (const { op, inputs } of reached) if (PASSES_ON.has(op)) reached.add(named.get(inputs[0].node) as Step);
  return steps.filter((step) => step.op === 'Const' && reached.has(step));
}
