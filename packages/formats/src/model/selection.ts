// Which part of a model's file is to run: a signature's steps, and those that give its variables and tables their contents.
import { TensorloomError, describeValue, invalidArgument, type DType, type TensorSpec } from '@tensorloom/core';
import { readDType } from '../graphdef/attr-values.ts';
import { isKnownOp } from '../graphdef/import/nodes.ts';
import { Functions } from '../graphdef/import/functions.ts';
import { withoutReferences } from '../graphdef/import/references.ts';
import { GIVEN, keyOf, parseRef, stepOf, type Step } from '../graphdef/import/steps.ts';
import { checkVersions } from '../graphdef/versions.ts';
import type { NodeDef } from '../proto/framework.ts';
import { DEFAULT_SIGNATURE } from '../proto/saved-model.ts';
import { ModelDialect } from './dialect.ts';
import { placeholderType, type Endpoint, type Endpoints, type GraphFile } from './graph-file.ts';
import { cutPart } from './parts.ts';
import { stepsServing } from './resources.ts';

export interface SelectionOptions {
  /** By default `serving_default`, or the only one that there is. */
  readonly signature?: string;
  /** Outputs of the signature, or any tensors of the graph, such as `'logits:0'`. */
  readonly outputNames?: readonly string[];
  /** Tensors of the graph to feed, in place of the signature's inputs or the graph's placeholders. */
  readonly inputNames?: readonly string[];
}

export const RESTORE = 'RestoreV2';

export const sameTensor = (a: string, b: string): boolean => keyOf(parseRef(a)) === keyOf(parseRef(b));

function chooseSignature({ signatures }: GraphFile, { signature, outputNames }: SelectionOptions): string | undefined {
  const names = Object.keys(signatures);
  const name = signature ?? (names.length === 1 ? names[0] : DEFAULT_SIGNATURE);
  if (names.includes(name)) return name;
  if (signature === undefined && outputNames !== undefined) return undefined;
  throw new TensorloomError(
    'NotFound',
    `the signature must be one of [${names.join(', ')}], got ${describeValue(name)}.`,
  );
}

function pick(names: unknown, option: string, known: Endpoints): Endpoints {
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string')) {
    throw invalidArgument(`${option} must be a list of names, got ${describeValue(names)}.`);
  }
  return Object.fromEntries(names.map((name) => [name, Object.hasOwn(known, name) ? known[name] : { tensor: name }]));
}

/** The graph of a file, ready to be cut. */
export class ModelGraph {
  readonly dialect: ModelDialect;
  readonly functions: Functions;
  /** The tensors that are fed the paths of assets. They come after a signature's inputs. */
  readonly assetFeeds: readonly string[];
  private readonly steps: readonly Step[];

  constructor(readonly file: GraphFile) {
    const { node, library, versions } = file.graph;
    checkVersions(versions);
    this.dialect = new ModelDialect(file);
    this.functions = new Functions(library, versions?.producer ?? 0, undefined, this.dialect);
    this.steps = withoutReferences(node.map((def) => stepOf(def)));
    this.assetFeeds = [...(file.assets?.keys() ?? [])];
  }

  select(options: SelectionOptions): Selection {
    const signature = chooseSignature(this.file, options);
    const { outputNames, inputNames } = options;
    // A graph that states no signature need have no evident outputs, if they are named.
    const isImplied = signature === undefined || (outputNames !== undefined && this.file.format === 'GraphDef');
    const spec = isImplied ? { outputs: {} } : this.file.signatures[signature]();
    const outputs = outputNames === undefined ? spec.outputs : pick(outputNames, 'outputNames', spec.outputs);
    const named = inputNames === undefined ? spec.inputs : pick(inputNames, 'inputNames', spec.inputs ?? {});
    const inputs = this.typed(named ?? this.placeholdersFor(outputs));
    const steps = this.cut(inputs, outputs);
    const initializers = this.file.initializers.map((targets) =>
      stepsServing(steps, cutPart(this.steps, this.functions, { feeds: this.assetFeeds, targets })),
    );
    return { signature, inputs, outputs, steps, initializers };
  }

  cut(inputs: Endpoints, outputs: Endpoints): Step[] {
    const tensorsOf = (endpoints: Endpoints): string[] => Object.values(endpoints).map(({ tensor }) => tensor);
    const feeds = [...tensorsOf(inputs), ...this.assetFeeds];
    return cutPart(this.steps, this.functions, { feeds, fetches: tensorsOf(outputs) });
  }

  hasTensor(name: string): boolean {
    return this.steps.some((step) => step.name === parseRef(name).node);
  }

  /** How often each op occurs in some steps, and in the functions that they call. */
  countOps(steps: readonly Step[]): Map<string, number> {
    return this.functions.countOps(steps.filter(({ op }) => op !== GIVEN).map(({ def }) => def));
  }

  unsupportedOps({ steps, initializers }: Pick<Selection, 'steps' | 'initializers'>): string[] {
    const needed = [...steps, ...initializers.flat().filter(({ op }) => op !== RESTORE)];
    return [...this.countOps(needed).keys()].filter((op) => !isKnownOp(op)).sort();
  }

  private placeholdersFor(outputs: Endpoints): Endpoints {
    const suffix = this.file.format === 'TF.js graph' ? '' : ':0';
    const placeholders = this.cut({}, outputs).filter(({ op }) => op === 'Placeholder');
    return Object.fromEntries(placeholders.map(({ name }) => [name + suffix, { tensor: name }]));
  }

  /** The inputs, each with the type that its node declares if the signature states none. */
  private typed(inputs: Endpoints): Endpoints {
    const withType = ({ tensor, type, fallback }: Endpoint): Endpoint => {
      const def = this.steps.find(({ name }) => name === parseRef(tensor).node)?.def;
      if (def === undefined)
        throw new TensorloomError('NotFound', `the graph must have the input '${tensor}', got none.`);
      const declared = type ?? placeholderType(def, this.functions.producer);
      return { tensor, fallback, type: declared ?? producedType(def) };
    };
    return Object.fromEntries(Object.entries(inputs).map(([name, endpoint]) => [name, withType(endpoint)]));
  }
}

export interface Selection {
  readonly signature: string | undefined;
  /** Each has a type. */
  readonly inputs: Endpoints;
  readonly outputs: Endpoints;
  readonly steps: readonly Step[];
  readonly initializers: readonly (readonly Step[])[];
}

/** For a tensor that is fed in mid-graph. Its node may be of an op that we lack, so only the attrs can tell. */
function producedType({ name, op, attr }: NodeDef): TensorSpec {
  const stated = ['DstT', 'out_type', 'output_type', 'dtype', 'Tparams', 'T'].find(
    (key) => attr[key]?.value === 'type',
  );
  const fixed = FIXED_DTYPES.find(([ops]) => ops.test(op))?.[1];
  if (fixed === undefined && stated === undefined) {
    throw invalidArgument(`a fed node must state its dtype, got '${name}', which is ${op}. Feed the next one.`);
  }
  return { dtype: fixed ?? readDType(attr[stated as string].type as number), shape: null };
}

const FIXED_DTYPES: readonly (readonly [RegExp, DType])[] = [
  [/^Decode(Jpeg|Gif|Bmp)$/, 'uint8'],
  [/^(Resize(Bilinear|Bicubic|Area)|CropAndResize)$/, 'float32'],
  [/^(Less|Greater|Not)?(Equal)?$|^Logical/, 'bool'],
];
