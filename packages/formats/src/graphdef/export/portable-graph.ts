import {
  type GraphTensor,
  VariableCell,
  constOp,
  isShapeLike,
  noOp,
  type Attrs,
  type EagerTensor,
  type GraphNode,
  type Tensor,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { located, unimplemented } from '../failures.ts';
import { helperScope } from '../helper-nodes.ts';
import { Rewriter } from './rewriter.ts';

/** The node that gives captured variables the values that they had when the graph was exported. */
const INITIALIZER = 'init';

/** A copy of some nodes in TensorFlow's ops. Each keeps its name unless that is taken. */
export class PortableGraph {
  private readonly rewriter = new Rewriter();
  private readonly graph = this.rewriter.tracing.graph;
  private readonly tensors = new Map<GraphTensor, GraphTensor>();
  /** By the source's name, since a loop or a branch that was narrowed is another node of the same name. */
  private readonly copies = new Map<string, GraphNode>();
  private readonly handles = new Map<VariableCell, GraphTensor>();
  private readonly assignments: GraphNode[] = [];
  private readonly named: GraphNode[] = [];

  /** `reserved` names are kept for what the caller adds. */
  constructor(private readonly reserved: ReadonlySet<string> = new Set()) {}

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

  addOutput(value: Tensor, name: string, controlInputs: readonly GraphNode[]): void {
    this.named.push(this.rewriter.add(rawOps.Identity.op, [value], {}, { name, controlInputs }));
  }

  /** The nodes in order, without the helpers that nothing came to read. */
  finish(): GraphNode[] {
    if (this.hasVariables) {
      const options = { name: this.freeName(INITIALIZER), controlInputs: this.assignments };
      this.named.push(this.rewriter.add(noOp, [], {}, options));
    }
    const needed = new Set(this.named);
    for (const { inputs, controlInputs } of needed) {
      for (const { node } of inputs) needed.add(node);
      for (const node of controlInputs) needed.add(node);
    }
    return this.graph.nodes.filter((node) => needed.has(node));
  }

  private freeName(wanted: string): string {
    let name = wanted;
    while (this.reserved.has(name) || this.graph.findNode(name)) name = this.graph.uniqueName(`${wanted}_`);
    return name;
  }

  private handleFor(captured: EagerTensor, name: string): GraphTensor {
    const cell = VariableCell.behind(captured);
    if (cell === undefined) {
      throw unimplemented(`a captured ${captured.dtype} must be a variable, got another. Make it inside the graph.`);
    }
    const { tracing } = this.rewriter;
    const add = ({ op }: typeof rawOps.VarHandleOp | typeof rawOps.AssignVariableOp, args: Attrs): GraphNode => {
      const { inputs, attrs } = op.signature.flatten(args);
      return helperScope(tracing, name, [], () => tracing.add(op, inputs, attrs));
    };
    let handle = this.handles.get(cell);
    if (handle === undefined) {
      const { dtype, shape } = cell.content;
      [handle] = add(rawOps.VarHandleOp, {
        dtype,
        shape,
        shared_name: `${name}/${cell.name}`,
        debug_name: cell.name,
      }).outputs;
      this.assignments.push(add(rawOps.AssignVariableOp, { resource: handle, value: cell.current }));
      this.handles.set(cell, handle);
    }
    return handle;
  }
}
