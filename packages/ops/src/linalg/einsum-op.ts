import { NUMERIC, attr, defineOp, input, invalidArgument, sizeOf, type Shape, type Tensor } from '@tensorloom/core';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { diag } from './diagonals.ts';
import { axisLabels, extentsOf, outputShape, parseEquation } from './einsum-equation.ts';
import { diagonalOf } from './matrices.ts';

type Labels = readonly string[];

/** A tensor with a label for each axis. */
interface Labelled {
  readonly x: Tensor;
  readonly labels: Labels;
}

const among = (labels: Labels, others: Labels): string[] => labels.filter((label) => others.includes(label));
const without = (labels: Labels, others: Labels): string[] => labels.filter((label) => !others.includes(label));
const repeatIn = (labels: Labels): string | undefined => labels.find((label, axis) => labels.indexOf(label) < axis);
const dimsOf = ({ x, labels }: Labelled, some: Labels): Shape =>
  some.map((label) => x.shape[labels.indexOf(label)] ?? 1);

/** Puts the axes in the given order. Those that share a label keep theirs. */
function arrange({ x, labels }: Labelled, order: Labels): Tensor {
  const permutation: number[] = [];
  for (const wanted of order) {
    permutation.push(labels.findIndex((label, axis) => label === wanted && !permutation.includes(axis)));
  }
  return prim.transpose(x, permutation);
}

/** The labels, with `count` of those equal to `label` moved to the end. */
function movedLast(labels: Labels, label: string, count: number): Labels {
  if (count === 0) return labels;
  return [...movedLast(labels.toSpliced(labels.indexOf(label), 1), label, count - 1), label];
}

function takeDiagonals(operand: Labelled): Labelled {
  const repeated = repeatIn(operand.labels);
  if (repeated === undefined) return operand;
  const order = movedLast(operand.labels, repeated, 2);
  return takeDiagonals({ x: diagonalOf(arrange(operand, order)), labels: order.slice(0, -1) });
}

/** Arranges a result as `output`, on a diagonal where that repeats a label. */
function placeOnDiagonals(result: Labelled, output: Labels): Tensor {
  const repeated = repeatIn(output);
  if (repeated === undefined) return arrange(result, output);
  const labels = movedLast(output, repeated, 2);
  return arrange({ x: diag(placeOnDiagonals(result, labels.slice(0, -1))), labels }, output);
}

function sumAllBut({ x, labels }: Labelled, kept: Labels): Labelled {
  const axes = without(labels, kept).map((label) => labels.indexOf(label));
  return { x: prim.reduce(x, 'sum', axes), labels: among(labels, kept) };
}

/** Drops the axes of extent 1 that are broadcast against `other`, which then owns their labels. */
function dropBroadcast(operand: Labelled, other: Labelled): Labelled {
  const labels = operand.labels.filter((label, axis) => operand.x.shape[axis] !== 1 || dimsOf(other, [label])[0] === 1);
  return { x: prim.reshape(operand.x, dimsOf(operand, labels)), labels };
}

function multiplyElements(a: Labelled, b: Labelled, labels: Labels, output: Labels): Labelled {
  const factors = [a, b].map((each) => prim.reshape(arrange(each, among(labels, each.labels)), dimsOf(each, labels)));
  const x = inFullPrecision(factors, (left, right) => sumAllBut({ x: left.multiply(right), labels }, output).x);
  return { x, labels: among(labels, output) };
}

function contract(a: Labelled, b: Labelled, output: Labels): Labelled {
  const shared = among(a.labels, b.labels);
  const [batch, summed] = [among(shared, output), without(shared, output)];
  const [rows, columns] = [without(a.labels, shared), without(b.labels, shared)];
  if (summed.length === 0) return multiplyElements(a, b, [...new Set(output)], output);
  if (rows.length + columns.length === 0) return multiplyElements(a, b, a.labels, output);
  // The other order of the operands may spare the result a transpose.
  if (rows.length > 0 && columns.length > 0 && output.indexOf(columns[0]) < output.indexOf(rows[0])) {
    return contract(b, a, output);
  }
  const asMatrices = (operand: Labelled, ...groups: Labels[]): Tensor =>
    prim.reshape(arrange(operand, [...batch, ...groups.flat()]), [
      ...dimsOf(operand, batch),
      ...groups.map((group) => sizeOf(dimsOf(operand, group))),
    ]);
  const product = prim.matmul(asMatrices(a, rows, summed), asMatrices(b, summed, columns));
  const shape = [...dimsOf(a, [...batch, ...rows]), ...dimsOf(b, columns)];
  return { x: prim.reshape(product, shape), labels: [...batch, ...rows, ...columns] };
}

export const Einsum = defineOp('Einsum', {
  inputs: { inputs: input.list('T', NUMERIC) },
  attrs: { equation: attr.string() },
  infer({ inputs, equation: text }) {
    if (inputs.length > 2) throw invalidArgument(`there must be 1 or 2 operands, got ${inputs.length}. Use einsum.`);
    const equation = parseEquation(text, inputs.length);
    return shaped(
      inputs[0],
      outputShape(
        equation,
        extentsOf(
          equation,
          inputs.map((x) => x.staticShape),
        ),
      ),
    );
  },
  expand({ inputs, equation: text }) {
    const equation = parseEquation(text, inputs.length);
    const shape = outputShape(
      equation,
      extentsOf(
        equation,
        inputs.map((x) => x.shape),
      ),
    ) as Shape;
    const output = axisLabels(equation.output, shape.length);
    const [a, b] = inputs.map((x, index) => takeDiagonals({ x, labels: axisLabels(equation.terms[index], x.rank) }));
    if (inputs.length === 1) return placeOnDiagonals(sumAllBut(a, output), output);
    const prepare = (own: Labelled, other: Labelled): Labelled =>
      sumAllBut(dropBroadcast(own, other), [...output, ...other.labels]);
    return placeOnDiagonals(contract(prepare(a, b), prepare(b, a), output), output);
  },
});
