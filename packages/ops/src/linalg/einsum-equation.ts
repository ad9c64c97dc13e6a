// Einstein notation. A term is a string of letters, in which '.' stands for an ellipsis.
import {
  UNKNOWN_DIM,
  broadcastShapes,
  formatShape,
  invalidArgument,
  mergeDims,
  type PartialShape,
  type Shape,
} from '@tensorloom/core';

export const ELLIPSIS = '.';

export interface Equation {
  readonly terms: readonly string[];
  readonly output: string;
}

const TERM = String.raw`[a-zA-Z]*(?:\.\.\.[a-zA-Z]*)?`;
const GRAMMAR = new RegExp(`^${TERM}(?:,${TERM})*(?:->${TERM})?$`);

/** The ellipsis, and then in order the letters that appear once. */
function implicitOutput(labels: string): string {
  const kept = (label: string): boolean => label === ELLIPSIS || labels.indexOf(label) === labels.lastIndexOf(label);
  return [...new Set(labels)].filter(kept).sort().join('');
}

export function parseEquation(equation: string, operandCount: number): Equation {
  const text = String(equation).replaceAll(/\s/g, '');
  if (!GRAMMAR.test(text)) throw invalidArgument(`the equation must look like 'ij,...jk->...ik', got '${equation}'.`);
  const [left, right] = text.replaceAll('...', ELLIPSIS).split('->') as [string, string?];
  const terms = left.split(',');
  if (terms.length !== operandCount) {
    throw invalidArgument(`'${equation}' must have ${terms.length} operands, got ${operandCount}.`);
  }
  const output = right ?? implicitOutput(terms.join(''));
  const stray = [...output].find((label) => label !== ELLIPSIS && !left.includes(label));
  if (stray === undefined) return { terms, output };
  throw invalidArgument(`each output label must be an operand's, got '${stray}' in '${equation}'.`);
}

const spelled = (term: string): string => term.replace(ELLIPSIS, '...');

export function formatEquation({ terms, output }: Equation): string {
  return `${terms.map(spelled).join(',')}->${spelled(output)}`;
}

/** One label for each axis. Those under the ellipsis are numbered from its end, as broadcasting aligns them. */
export function axisLabels(term: string, rank: number): string[] {
  const hidden = rank - term.length + 1;
  const numbered = Array.from({ length: hidden }, (_, axis) => `${ELLIPSIS}${hidden - axis}`);
  return [...term].flatMap((label) => (label === ELLIPSIS ? numbered : [label]));
}

/** What is known of each letter's extent, and of the broadcast shape that the ellipsis stands for. */
export interface Extents {
  readonly letters: ReadonlyMap<string, number>;
  readonly ellipsis: PartialShape;
}

export function extentsOf({ terms }: Equation, shapes: readonly PartialShape[]): Extents {
  const letters = new Map<string, number>();
  let ellipsis: PartialShape = [];
  for (const [index, term] of terms.entries()) {
    const [shape, at] = [shapes[index], term.indexOf(ELLIPSIS)];
    if (shape === null) {
      if (at >= 0) ellipsis = null;
      continue;
    }
    const named = term.replace(ELLIPSIS, '');
    const hidden = shape.length - named.length;
    if (at < 0 ? hidden !== 0 : hidden < 0) {
      throw invalidArgument(`operand ${index} must have the axes '${spelled(term)}', got shape ${formatShape(shape)}.`);
    }
    if (at >= 0) ellipsis = broadcastShapes(ellipsis, shape.slice(at, at + hidden));
    shape.toSpliced(at, hidden).forEach((dim, axis) => {
      const letter = named[axis];
      letters.set(letter, mergeDims(letters.get(letter) ?? UNKNOWN_DIM, dim, `the extents of '${letter}'`));
    });
  }
  return { letters, ellipsis };
}

export function outputShape({ output }: Equation, { letters, ellipsis }: Extents): PartialShape {
  if (output.includes(ELLIPSIS)) {
    if (ellipsis === null) return null;
  } else if (ellipsis?.length) {
    throw invalidArgument(`the output must have an ellipsis for the axes ${formatShape(ellipsis)}, got '${output}'.`);
  }
  return [...output].flatMap((label) =>
    label === ELLIPSIS ? (ellipsis as Shape) : (letters.get(label) ?? UNKNOWN_DIM),
  );
}
