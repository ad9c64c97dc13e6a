import {
  Tensor,
  TensorloomError,
  attributeTo,
  checkOptions,
  checkSignal,
  compatibleShapes,
  formatType,
  invalidArgument,
  isInteger,
  isRecord,
  toTensor,
  withOperands,
  type GraphFunction,
  type ServeOptions,
  type TensorLike,
  type TensorSpec,
  type Variable,
} from '@tensorloom/core';
import { blameFile, inFile } from '../source/failures.ts';
import { Assembly, outerType } from './assembly.ts';
import type { Endpoint, Endpoints, GraphFile, GraphFormat } from './graph-file.ts';
import { ModelGraph, sameTensor, type SelectionOptions } from './selection.ts';

export interface GraphModelOptions extends SelectionOptions {
  /** Make variables of the weights that a frozen or TensorFlow.js graph holds as constants, to fine-tune them. */
  readonly trainable?: boolean;
}

/** Values by name. A list of tensors is taken in the order of `inputs`, and one tensor is the only input. */
export type GraphInputs = Readonly<Record<string, TensorLike>> | readonly Tensor[] | Tensor;

/** The model as a function of one set of inputs. */
interface Entry {
  readonly inputs: Endpoints;
  readonly fn: GraphFunction;
}

/** What `dispose` lets go of. */
interface Held {
  readonly main: Entry;
  readonly variables: readonly Variable[];
  /** Kept only for a frozen graph, since it holds the whole file. */
  readonly assembly: Assembly | undefined;
}

const MAX_OTHER_ENTRIES = 8;

const listed = (names: Iterable<string>): string => `[${[...names].join(', ')}]`;

/** One signature of a SavedModel, a frozen graph or a TensorFlow.js graph model. */
export class GraphModel {
  readonly format: GraphFormat;
  /** The names of all the file's signatures. */
  readonly signatures: readonly string[];
  readonly inputs: Readonly<Record<string, TensorSpec>>;
  readonly outputs: Readonly<Record<string, TensorSpec>>;
  #held: Held | undefined;
  /** For a frozen graph, which may be fed at any tensors, by their names. */
  readonly #others = new Map<string, Entry>();

  private constructor(
    assembly: Assembly,
    main: Entry,
    private readonly fetches: Endpoints,
    /** The one that it runs. */
    readonly signature: string | undefined,
  ) {
    const { file } = assembly.graph;
    const specsOf = (names: Endpoints, tensors: readonly Tensor[]): Record<string, TensorSpec> =>
      Object.fromEntries(
        Object.keys(names).map((name, i) => [name, { dtype: tensors[i].dtype, shape: tensors[i].staticShape }]),
      );
    this.#held = { main, variables: assembly.variables, assembly: file.format === 'GraphDef' ? assembly : undefined };
    [this.format, this.signatures] = [file.format, Object.keys(file.signatures)];
    [this.inputs, this.outputs] = [specsOf(main.inputs, main.fn.parameters), specsOf(fetches, main.fn.results)];
  }

  /** @internal */
  static async of(file: GraphFile, { trainable = false, ...options }: GraphModelOptions): Promise<GraphModel> {
    try {
      const graph = new ModelGraph(file);
      const selection = graph.select(options);
      const { steps, inputs, outputs, signature } = selection;
      const assembly = await Assembly.of(graph, selection, trainable);
      const main = { inputs, fn: assembly.functionOf(steps, inputs, outputs) };
      return new GraphModel(assembly, main, outputs, signature);
    } catch (error) {
      throw blameFile(file.path, error);
    }
  }

  /** Those that the signature uses. */
  get variables(): readonly Variable[] {
    return this.#alive().variables;
  }

  get trainableVariables(): Variable[] {
    return this.variables.filter(({ trainable }) => trainable);
  }

  /** The signature as a function of its inputs, in order. */
  get graphFunction(): GraphFunction {
    return this.#alive().main.fn;
  }

  /** Runs off the main thread. Any number of calls may be in flight, and they share the weights. */
  async run(inputs: GraphInputs = {}, options?: ServeOptions): Promise<Record<string, Tensor>> {
    try {
      const signal = checkSignal(checkOptions('run', options, ['signal']).signal);
      return this.#named(await this.#invoke(inputs, (fn, args) => fn.serve(args, signal)));
    } catch (error) {
      throw attributeTo('run', error);
    }
  }

  /** Runs at once, as an op does, so that a tape can differentiate it and `tf.function` can trace it. */
  apply(inputs: GraphInputs = {}): Record<string, Tensor> {
    try {
      return this.#named(this.#invoke(inputs, (fn, args) => fn.call(args)));
    } catch (error) {
      throw attributeTo('apply', error);
    }
  }

  /** Frees the variables now, and lets go of the rest. */
  dispose(): void {
    for (const variable of this.#held?.variables ?? []) variable.dispose();
    this.#held = undefined;
    this.#others.clear();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #alive(): Held {
    if (this.#held !== undefined) return this.#held;
    throw new TensorloomError('FailedPrecondition', 'a model must not be used after dispose(), got a disposed one.');
  }

  #named(results: readonly Tensor[]): Record<string, Tensor> {
    return Object.fromEntries(Object.keys(this.fetches).map((name, index) => [name, results[index]]));
  }

  #invoke<Result>(given: GraphInputs, call: (fn: GraphFunction, args: Tensor[]) => Result): Result {
    const values = this.#byName(given);
    const { inputs, fn } = this.#entryFor([...values.keys()]);
    const made: Tensor[] = [];
    try {
      const args = Object.entries(inputs).map(([name, input]) => {
        const value = values.get(name) ?? input.fallback;
        const tensor = this.#conform(name, value, input);
        if (tensor !== value) made.push(tensor);
        return tensor;
      });
      return withOperands(args, (operands) => call(fn, operands));
    } finally {
      for (const tensor of made) tensor.dispose();
    }
  }

  /** The values under the names that `inputs` has for them. A tensor's own name will do too. */
  #byName(given: GraphInputs): Map<string, TensorLike> {
    const inputs = Object.entries(this.#alive().main.inputs);
    if (isRecord(given)) {
      const nameOf = (key: string): string =>
        Object.hasOwn(this.inputs, key) ? key : (inputs.find(([, { tensor }]) => sameTensor(tensor, key))?.[0] ?? key);
      return new Map(Object.entries(given as Record<string, TensorLike>).map(([key, value]) => [nameOf(key), value]));
    }
    const list = [given].flat();
    if (list.length === inputs.length && list.every((item) => item instanceof Tensor)) {
      return new Map(inputs.map(([name], index) => [name, list[index]]));
    }
    throw invalidArgument(
      `the inputs must be an object with the names ${listed(Object.keys(this.inputs))}, got no object.`,
    );
  }

  #entryFor(names: readonly string[]): Entry {
    const { assembly, main } = this.#alive();
    const stranger = names.find((name) => !Object.hasOwn(main.inputs, name));
    if (stranger === undefined) return main;
    if (assembly === undefined || !names.every((name) => assembly.graph.hasTensor(name))) {
      throw invalidArgument(`each input must be one of ${listed(Object.keys(main.inputs))}, got '${stranger}'.`);
    }
    const { graph } = assembly;
    const inputNames = names.toSorted();
    const key = inputNames.join('\n');
    const build = (): Entry => {
      const selection = graph.select({ inputNames, outputNames: Object.keys(this.fetches) });
      const { steps, inputs, outputs } = selection;
      return { inputs, fn: assembly.functionOf(steps, inputs, outputs) };
    };
    const entry = this.#others.get(key) ?? inFile(graph.file.path, build);
    if (!this.#others.has(key) && this.#others.size === MAX_OTHER_ENTRIES) this.#others.clear();
    this.#others.set(key, entry);
    return entry;
  }

  #conform(name: string, value: TensorLike | undefined, input: Endpoint): Tensor {
    const type = outerType(input.type as TensorSpec, this.format);
    if (value === undefined) throw invalidArgument(`input '${name}' must be ${formatType(type)}, got nothing.`);
    const tensor = toTensor(value, type.dtype);
    // TensorFlow.js has one dtype for all integers, so its files cannot say which they take.
    const widens = this.format === 'TF.js graph' && isInteger(type.dtype) && /^(u?int(8|16))$/.test(tensor.dtype);
    if (compatibleShapes(type.shape, tensor.staticShape) && (widens || tensor.dtype === type.dtype)) {
      return widens ? tensor.cast(type.dtype) : tensor;
    }
    throw invalidArgument(`input '${name}' must be ${formatType(type)}, got ${formatType(tensor.type)}.`);
  }
}
