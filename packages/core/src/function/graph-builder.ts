import { createHash } from 'node:crypto';
import { withContext } from '../context/context.ts';
import { withOperands } from '../context/execute.ts';
import { TracingContext } from '../context/tracing.ts';
import { attributeTo, invalidArgument } from '../errors.ts';
import { placeholderOp } from '../graph/basic-ops.ts';
import { Graph } from '../graph/graph.ts';
import type { GraphNode, GraphTensor } from '../graph/node.ts';
import type { Attrs } from '../registry/attrs.ts';
import { findOp } from '../registry/op.ts';
import type { NamedArguments } from '../registry/signature.ts';
import type { DType } from '../tensor/dtype.ts';
import { checkOptions } from '../tensor/options.ts';
import type { PartialShape } from '../tensor/shape.ts';
import { keepingTemporaries } from '../tensor/tensor.ts';
import { PartitionedCall, StatefulPartitionedCall } from './control-ops.ts';
import { GraphFunction } from './graph-function.ts';
import { FunctionLibrary } from './library.ts';
import { graphToDot } from './picture.ts';

export interface OperationOptions {
  /** It must be new to the graph, once any name scope is put before it. By default, the op's name made unique. */
  readonly name?: string;
  readonly controlInputs?: readonly GraphNode[];
  readonly device?: string;
}

export interface ToFunctionOptions {
  readonly inputs: readonly GraphTensor[];
  readonly outputs: readonly GraphTensor[];
  /** The nodes that it may use. By default, all but those of the inputs, which must then have one output each. */
  readonly body?: readonly GraphNode[];
  readonly outputNames?: readonly string[];
  /** Nodes that run on each call though no output needs them, as the body's stateful nodes do. */
  readonly controlOutputs?: readonly GraphNode[];
  readonly description?: string;
  readonly attrs?: Attrs;
  /** Put a hash of the body after the name. */
  readonly appendHash?: boolean;
}

/** A graph that is built by hand, and run by a `Session`. */
export class GraphBuilder extends Graph {
  /** The functions that `addOperation` can call by name. */
  readonly library = new FunctionLibrary();
  private readonly tracing = new TracingContext('graph', this);

  /** Runs `body` so that each op it calls is added to this graph. */
  build<Result>(body: () => Result): Result {
    return keepingTemporaries(() => withContext(this.tracing, body));
  }

  /** A tensor that each run is fed. */
  placeholder(dtype: DType, shape: PartialShape = null, options?: OperationOptions): GraphTensor {
    return this.addOperation('Placeholder', { dtype, shape }, options).outputs[0];
  }

  /**
   * Adds one node. `args` holds its inputs and attrs as `rawOps` takes them, and any attrs whose names start with `_`.
   * If `type` names a function of the library, its arguments are `args.args`.
   */
  addOperation(type: string, args: NamedArguments = {}, options?: OperationOptions): GraphNode {
    const given = checkOptions('addOperation', options, ['name', 'controlInputs', 'device']);
    if (this.library.has(type)) {
      const f = this.library.get(type);
      const call = f.stateful ? StatefulPartitionedCall : PartitionedCall;
      return this.addOperation(call.op.name, { ...args, f, Tout: f.results.map(({ dtype }) => dtype) }, given);
    }
    const op = findOp(type);
    try {
      if (op.signature === undefined) throw invalidArgument('the op must be a named one, got a primitive.');
      const { inputs, attrs } = op.signature.flatten(args);
      const annotations = Object.fromEntries(Object.entries(args).filter(([name]) => name.startsWith('_')));
      return this.build(() =>
        withOperands(inputs, (operands) => this.tracing.add(op, operands, attrs, { ...given, annotations })),
      );
    } catch (error) {
      throw attributeTo(type, error);
    }
  }

  /** Cuts a function out of the graph. */
  toFunction(name: string, options: ToFunctionOptions): GraphFunction {
    const {
      inputs,
      outputs,
      body,
      controlOutputs = [],
      appendHash,
      ...details
    } = checkOptions('toFunction', options, [
      ...([
        'inputs',
        'outputs',
        'body',
        'outputNames',
        'controlOutputs',
        'description',
        'attrs',
        'appendHash',
      ] as const),
    ]);
    const refuse = (reason: string): never => {
      throw invalidArgument(reason, 'toFunction');
    };
    if (![inputs, outputs].every(Array.isArray) || ![...inputs, ...outputs].every((tensor) => this.owns(tensor))) {
      refuse('inputs and outputs must be lists of tensors of this graph, got something else.');
    }
    const repeated = inputs.find((input, index) => inputs.indexOf(input) !== index);
    if (repeated !== undefined) refuse(`each input may be named once, got '${repeated.name}' twice.`);
    const shared = inputs.find(({ node }) => body === undefined && node.outputs.length !== 1);
    if (shared !== undefined) refuse(`with no body, an input's node must have one output, got '${shared.node.name}'.`);
    const { outputNames } = details;
    if (
      outputNames !== undefined &&
      (outputNames.length !== outputs.length || new Set(outputNames).size < outputs.length)
    ) {
      refuse(`there must be a distinct name for each of ${outputs.length} outputs, got [${outputNames.join(', ')}].`);
    }

    const allowed = new Set(body ?? this.nodes);
    const effects = [...controlOutputs, ...[...allowed].filter(({ op }) => op.stateful)];
    const fn = new GraphFunction({ parameters: inputs, results: outputs, effects }, { ...details, name });
    const outside = fn.nodes.find((node) => node.op === placeholderOp || !allowed.has(this.nodes[node.index]));
    if (outside !== undefined)
      refuse(`all that the function needs must be an input or in its body, got '${outside.name}'.`);
    if (!appendHash) return fn;
    const hash = createHash('sha256').update(graphToDot(fn)).digest('hex').slice(0, 12);
    return new GraphFunction(fn, { ...details, name: `${name}_${hash}` });
  }

  /** A picture of the graph, in Graphviz's DOT language. */
  toDot(): string {
    return graphToDot(this);
  }
}
