// Writes nodes as NodeDefs, and the functions that they call as FunctionDefs.
import {
  GraphFunction,
  isOpName,
  type Attrs,
  type DeclaredOp,
  type GraphNode,
  type GraphTensor,
} from '@tensorloom/core';
import { tensorProto } from '@tensorloom/ops/internal';
import type { ArgDef, AttrValue, FunctionDef, FunctionDefLibrary, NodeDef } from '../../proto/framework.ts';
import { writeAnnotations, writeAttr } from '../attr-values.ts';
import { located, unimplemented } from '../failures.ts';
import { declaredAttrs, isTensorFlowOp } from './acceptance.ts';
import { PortableGraph } from './portable-graph.ts';

/** Gives out names that match `[a-z][a-z0-9_]*`, each once. */
function argumentNamer(): { taken: Set<string>; claim(wanted: string): string } {
  const taken = new Set<string>();
  const claim = (wanted: string): string => {
    const stem = wanted
      .toLowerCase()
      .replaceAll(/[^a-z0-9_]/g, '_')
      .replace(/^(?![a-z])/, 'arg_');
    let name = stem;
    for (let count = 1; taken.has(name); count++) name = `${stem}_${count}`;
    taken.add(name);
    return name;
  };
  return { taken, claim };
}

function nameInGraph({ node, index }: GraphTensor): string {
  return index === 0 ? node.name : `${node.name}:${index}`;
}

/** `node:output:index`, where the index counts within a list output. */
function nameInBody({ node, index }: GraphTensor): string {
  const { signature, outputLengths } = node.op as DeclaredOp;
  const names = signature.outputs.map((name) => name.replace('[]', ''));
  if (names.length === 1) return `${node.name}:${names[0]}:${index}`;
  const places = outputLengths(node.inputs, node.attrs).flatMap((length = 1, output) =>
    Array.from({ length }, (_, item) => `${names[output]}:${item}`),
  );
  return `${node.name}:${places[index]}`;
}

/** TensorFlow refuses a node that asks to be placed with one that is not there. */
function annotationsOf({ annotations, graph, outputs }: GraphNode): Attrs {
  const { _class: wanted, _output_shapes: shapes, ...others } = annotations;
  const groups = [wanted ?? []].flat().filter((group) => graph.findNode(String(group).replace('loc:@', '')));
  const fits = Array.isArray(shapes) && shapes.length === outputs.length;
  return { ...others, ...(groups.length > 0 && { _class: groups }), ...(fits && { _output_shapes: shapes }) };
}

export class Writer {
  /** Every op that was written, in functions too. */
  readonly ops = new Set<string>();
  private readonly names = new Map<GraphFunction, string>();
  private readonly taken = new Set<string>();
  private readonly written = new Set<GraphFunction>();
  private readonly functions: FunctionDef[] = [];
  private readonly gradients: FunctionDefLibrary['gradient'][number][] = [];

  /** `named` have the first claim to their names. */
  constructor(named: readonly GraphFunction[] = []) {
    for (const fn of named) this.claimName(fn);
    for (const fn of named) this.addFunction(fn);
  }

  get library(): FunctionDefLibrary {
    return { function: this.functions, gradient: this.gradients };
  }

  nodeDef(node: GraphNode, nameOf: (tensor: GraphTensor) => string = nameInGraph): NodeDef {
    const { name, type, device, inputs, controlInputs, annotations } = node;
    const attrs = located('node', name, () => declaredAttrs(node));
    this.ops.add(type);
    const input = [...inputs.map(nameOf), ...new Set(controlInputs.map((control) => `^${control.name}`))];
    const declared = Object.entries(attrs).map(([key, value]) => [key, this.attrValue(node, key, value)]);
    const attr = { ...Object.fromEntries(declared), ...writeAnnotations(annotations, annotationsOf(node)) };
    return { name, op: type, input, device, attr };
  }

  functionDef(fn: GraphFunction): FunctionDef {
    const name = this.claimName(fn);
    const { taken, claim } = argumentNamer();
    const argumentOf = (wanted: string, { dtype }: GraphTensor): ArgDef => ({
      name: claim(wanted),
      type: tensorProto.DTYPE_NUMBERS[dtype],
    });
    const input_arg = fn.parameters.map((parameter) => argumentOf(parameter.node.name, parameter));
    const output_arg = fn.results.map((result, index) =>
      argumentOf(fn.details.outputNames?.[index] ?? 'output', result),
    );

    const body = new PortableGraph(taken);
    const parameters = new Set(fn.parameters.map((each, index) => body.addParameter(each, input_arg[index].name).node));
    for (const node of fn.nodes) body.copy(node);
    const nameOf = (tensor: GraphTensor): string =>
      parameters.has(tensor.node) ? tensor.node.name : nameInBody(tensor);
    const ret = fn.results.map((result, index) => [output_arg[index].name, nameOf(body.tensorFor(result))]);
    const effects = [...new Set(body.nodesFor(fn.effects).map((node) => node.name))];
    if (body.hasVariables) {
      throw unimplemented(
        'a FunctionDef must take its variables as arguments, got one that it captures. Use exportGraphDef.',
      );
    }
    const nodes = body.finish().filter((node) => !parameters.has(node));
    const is_stateful = nodes.some(({ op }) => op.stateful);
    const { description = '', attrs = {} } = fn.details;
    const argumentAttrs = [...fn.argumentAttrs].map(([index, values]) => [
      index,
      { attr: writeAnnotations(fn.parameters[index].node.annotations, values) },
    ]);
    return {
      signature: { name, input_arg, output_arg, description, is_stateful, control_output: effects },
      node_def: nodes.map((node) => this.nodeDef(node, nameOf)),
      ret: Object.fromEntries(ret),
      attr: writeAnnotations(attrs),
      control_ret: Object.fromEntries(effects.map((effect) => [effect, effect])),
      arg_attr: Object.fromEntries(argumentAttrs),
    };
  }

  private attrValue({ op }: GraphNode, key: string, value: unknown): AttrValue {
    const kind = (op as DeclaredOp).signature.kindOf(key) as Parameters<typeof writeAttr>[1];
    if (kind.kind !== 'func') return writeAttr(value, kind);
    const names = [value].flat().map((fn) => {
      if (fn instanceof GraphFunction) return this.addFunction(fn);
      throw unimplemented(`attr '${key}' of ${op.name} must be a traced function, got JavaScript.`);
    });
    return writeAttr(kind.list ? names : names[0], kind);
  }

  private claimName(fn: GraphFunction): string {
    let name = this.names.get(fn);
    if (name === undefined) {
      const stem = fn.name.replaceAll(/[^\w.\-/>]/g, '_');
      name = stem;
      for (let count = 1; this.taken.has(name) || isTensorFlowOp(name) || isOpName(name); count++)
        name = `${stem}_${count}`;
      this.taken.add(name);
      this.names.set(fn, name);
    }
    return name;
  }

  private addFunction(fn: GraphFunction): string {
    const name = this.claimName(fn);
    if (this.written.has(fn)) return name;
    this.written.add(fn);
    this.functions.push(located('function', name, () => this.functionDef(fn)));
    const { gradient } = fn.details;
    if (gradient !== undefined) this.gradients.push({ function_name: name, gradient_func: this.addFunction(gradient) });
    return name;
  }
}
