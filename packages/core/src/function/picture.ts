// Draws graphs and plans in Graphviz's DOT language.
import type { Place, Plan, Step } from '../compiler/plan.ts';
import type { GraphNode, GraphTensor } from '../graph/node.ts';
import { formatType } from '../tensor/tensor.ts';
import { GraphFunction } from './graph-function.ts';

/** A name may hold anything, and must stay text. */
function quote(...lines: string[]): string {
  return `"${lines.map((line) => line.replace(/["\\]/g, '\\$&').replace(/[\r\n]/g, ' ')).join('\\n')}"`;
}

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const digraph = (lines: readonly string[]): string =>
  ['digraph {', ...indent(['node [shape=box];', ...lines]), '}', ''].join('\n');
const cluster = (id: string, label: string, lines: readonly string[]): string[] => [
  `subgraph ${quote(`cluster ${id}`)} {`,
  ...indent([`label=${quote(label)};`, ...lines]),
  '}',
];

interface Drawable {
  readonly nodes: readonly GraphNode[];
  readonly parameters?: readonly GraphTensor[];
}

function drawNodes({ nodes, parameters = [] }: Drawable, prefix: string): string[] {
  const idOf = (node: GraphNode): string => quote(prefix + node.name);
  const given = new Set(parameters.map(({ node }) => node.name));
  const sources = nodes.flatMap(({ inputs }) => inputs.map(({ node }) => node));
  const shown = new Map([...parameters.map(({ node }) => node), ...sources, ...nodes].map((node) => [node.name, node]));
  const boxes = [...shown.values()].map((node) => {
    const value = node.outputs[0]?.constant;
    const detail = value !== undefined && value.size === 1 && value.dtype !== 'resource' ? value.toString() : node.type;
    return `${idOf(node)} [label=${quote(node.name, detail)}${given.has(node.name) ? ', shape=ellipse' : ''}];`;
  });
  const edges = nodes.flatMap((node) => [
    ...node.inputs.map((input) => `${idOf(input.node)} -> ${idOf(node)} [label=${quote(formatType(input.type))}];`),
    ...node.controlInputs.map((before) => `${idOf(before)} -> ${idOf(node)} [style=dashed];`),
  ]);
  const bodies = nodes.flatMap((node) =>
    Object.entries(node.attrs).flatMap(([name, value]) =>
      [value].flat().flatMap((fn, index) => {
        const id = `${prefix}${node.name} ${name} ${index} `;
        return fn instanceof GraphFunction ? cluster(id, `${node.name}: ${name}`, drawNodes(fn, id)) : [];
      }),
    ),
  );
  return [...boxes, ...edges, ...bodies];
}

/** Draws a graph or a function, with the bodies of its loops, branches and calls. */
export function graphToDot(graph: Drawable): string {
  return digraph(drawNodes(graph, ''));
}

function describeStep(step: Step): string {
  if (step.kind === 'kernel') return `${step.kernel} ${step.outputs.map(formatType).join(' ')}`;
  if (step.kind !== 'loop') return step.kind;
  const work = step.loop.instructions.flatMap((each) =>
    each.op === 'apply' ? each.fn : 'combine' in each ? each.combine : [],
  );
  return `loop: ${[...new Set(work)].join(', ') || 'copy'}`;
}

function drawSteps({ steps }: Plan, prefix: string): string[] {
  const nameOf = ({ space, at }: Place): string => `${space} ${at}`;
  const writers = new Map<string, string>();
  return steps.flatMap((step, index) => {
    const id = `${prefix}${index}`;
    const lines = [`${quote(id)} [label=${quote(step.label, describeStep(step))}];`];
    for (const place of step.inputs) {
      const from = writers.get(nameOf(place)) ?? prefix + nameOf(place);
      if (!writers.has(nameOf(place))) lines.push(`${quote(from)} [label=${quote(nameOf(place))}, shape=ellipse];`);
      lines.push(`${quote(from)} -> ${quote(id)} [label=${quote(`${place.byteLength} B`)}];`);
    }
    for (const place of step.outputs) writers.set(nameOf(place), id);
    const bodies = 'bodies' in step ? step.bodies : [];
    return [
      ...lines,
      ...bodies.flatMap(({ plan }, body) =>
        cluster(`${id}/${body}`, `${step.label} ${body}`, drawSteps(plan, `${id}/${body}/`)),
      ),
    ];
  });
}

/** Draws each step of some plans, and the memory that flows between them. */
export function plansToDot(plans: readonly Plan[]): string {
  return digraph(plans.flatMap((plan, index) => cluster(`${index}`, `plan ${index}`, drawSteps(plan, `${index}/`))));
}
