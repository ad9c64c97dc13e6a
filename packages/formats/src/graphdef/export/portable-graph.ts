import {
  type GraphTensor,
  VariableCell,
  constOp,
  eagerly,
  isShapeLike,
  noOp,
  type Attrs,
  type DeclaredOp,
  type EagerTensor,
  type GraphNode,
  type Tensor,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { Table } from '@tensorloom/ops/internal';
import { located, unimplemented } from '../failures.ts';
import { helperScope } from '../helper-nodes.ts';
import { Rewriter } from './rewriter.ts';

/** The node that gives captured variables and tables the values that they had when the graph was exported. */
const INITIALIZER = 'init';

/** A copy of some nodes in TensorFlow's ops. Each keeps its name unless that is taken. */
export class PortableGraph {
  private readonly rewriter = new Rewriter();
  private readonly graph = this.rewriter.tracing.graph;
  private readonly tensors = new Map<GraphTensor, GraphTensor>();
  /** By the source's name, since a loop or a branch that was narrowed is another node of the same name. */
  private readonly copies = new Map<string, GraphNode>();
  private readonly handles = new Map<object, GraphTensor>();
  private readonly assignments: GraphNode[] = [];
  private readonly named: GraphNode[] = [];

  /** `reserved` names are kept for what the caller adds. With `checkpointed`, the caller gives variables their values. */
  constructor(
    private readonly reserved: ReadonlySet<string> = new Set(),
    private readonly checkpointed = false,
  ) {}

  /** The handle of each variable that was captured. */
  get variables(): [VariableCell, GraphTensor][] {
    return [...this.handles].filter((entry): entry is [VariableCell, GraphTensor] => entry[0] instanceof VariableCell);
  }

  get hasVariables(): boolean {
    return this.handles.size > 0;
  }

  addParameter(parameter: GraphTensor, name: string, annotations?: Attrs): GraphTensor {
    const values = isShapeLike(parameter.type) && !parameter.constant ? parameter.knownValues() : undefined;
    const copy = this.graph.addPlaceholder(parameter.type, { name, annotations }, values);
    this.tensors.set(parameter, copy);
    this.named.push(copy.node);
    return copy;
  }

  /** Each node that it reads must have been copied, but for constants. */
  copy(node: GraphNode): GraphNode {
    const inputs = node.inputs.map((input) => this.tensorFor(input));
    const { device, annotations } = node;
    const options = { name: this.freeName(node.name), controlInputs: this.nodesFor(node.controlInputs), device };
    const copy = located('node', node.name, () => {
      const captured = node.op === constOp ? (node.attrs.value as EagerTensor) : undefined;
      if (captured?.dtype === 'resource' || captured?.dtype === 'variant') {
        return this.rewriter.add(rawOps.Identity.op, [this.handleFor(captured, options.name)], {}, options);
      }
      return this.rewriter.add(node.op, inputs, node.attrs, { ...options, annotations });
    });
    node.outputs.forEach((output, index) => {
      if (!this.tensors.has(output)) this.tensors.set(output, copy.outputs[index].setShape(output.staticShape));
    });
    this.copies.set(node.name, copy);
    this.named.push(copy);
    return copy;
  }

  tensorFor(tensor: GraphTensor): GraphTensor {
    return this.tensors.get(tensor) ?? this.copy(tensor.node).outputs[0];
  }

  /** A parameter has no node to wait for. */
  nodesFor(nodes: readonly GraphNode[]): GraphNode[] {
    return nodes.flatMap((node) => this.copies.get(node.name) ?? (node.op === constOp ? this.copy(node) : []));
  }

  addOutput(value: Tensor, name: string, controlInputs: readonly GraphNode[]): GraphTensor {
    const node = this.rewriter.add(rawOps.Identity.op, [value], {}, { name, controlInputs });
    this.named.push(node);
    return node.outputs[0];
  }

  /** Forgets what was copied, so that another function, or the same again, gets nodes of its own. */
  startFunction(): void {
    this.tensors.clear();
    this.copies.clear();
  }

  /** The node that initialises all that has been captured. */
  addInitializer(): GraphNode {
    const node = this.rewriter.add(noOp, [], {}, { name: this.freeName(INITIALIZER), controlInputs: this.assignments });
    this.named.push(node);
    return node;
  }

  /** The nodes in order, without the helpers that nothing came to read. */
  finish(): GraphNode[] {
    if (this.hasVariables && !this.checkpointed) this.addInitializer();
    const needed = new Set(this.named);
    for (const { inputs, controlInputs } of needed) {
      for (const { node } of inputs) needed.add(node);
      for (const node of controlInputs) needed.add(node);
    }
    return this.graph.nodes.filter((node) => needed.has(node));
  }

  freeName(wanted: string): string {
    let name = wanted;
    while (this.reserved.has(name) || this.graph.findNode(name)) name = this.graph.uniqueName(`${wanted}_`);
    return name;
  }

  /** A variable or a table, with what gives it its present contents. */
  handleFor(captured: EagerTensor, name: string): GraphTensor {
    const [resource] = captured.storage.objects as readonly object[];
    const known = this.handles.get(resource);
    if (known !== undefined) return known;
    const { tracing } = this.rewriter;
    const add = ({ op }: { readonly op: DeclaredOp }, args: Attrs): GraphNode => {
      const { inputs, attrs } = op.signature.flatten(args);
      return helperScope(tracing, name, [], () => tracing.add(op, inputs, attrs));
    };
    let handle: GraphTensor;
    if (resource instanceof VariableCell) {
      const { dtype, shape } = resource.content;
      const shared_name = this.checkpointed ? this.sharedName(resource.name) : `${name}/${resource.name}`;
      [handle] = add(rawOps.VarHandleOp, { dtype, shape, shared_name, debug_name: resource.name }).outputs;
      const initialize = (): GraphNode => add(rawOps.AssignVariableOp, { resource: handle, value: resource.current });
      if (!this.checkpointed) this.assignments.push(initialize());
    } else if (resource instanceof Table) {
      const [keys, values] = eagerly(() => resource.entries());
      const value_shape = values.shape.slice(1);
      const attrs = { key_dtype: keys.dtype, value_dtype: values.dtype, shared_name: `${name}/table` };
      const create = resource.mutable ? rawOps.MutableHashTableV2 : rawOps.HashTableV2;
      [handle] = (
        value_shape.length > 0 ? add(rawOps.MutableHashTableOfTensorsV2, { ...attrs, value_shape }) : add(create, attrs)
      ).outputs;
      this.assignments.push(add(rawOps.LookupTableImportV2, { table_handle: handle, keys, values }));
    } else {
      const rule = `a captured ${captured.dtype} must be a variable or a table`;
      throw unimplemented(`${rule}, got another. Make it inside the graph.`);
    }
    this.handles.set(resource, handle);
    this.named.push(handle.node);
    return handle;
  }

  /** TensorFlow takes two variables of one name to be one. */
  private sharedName(wanted: string): string {
    const stem = wanted.replaceAll(/^[^A-Za-z0-9.]|[^\w.\-/]/g, '.') || 'Variable';
    const taken = new Set(this.variables.map(([, { node }]) => node.attrs.shared_name));
    let name = stem;
    for (let count = 1; taken.has(name); count++) name = `${stem}_${count}`;
    return name;
  }
}
