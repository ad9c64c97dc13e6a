import { tensorsIn } from '@tensorloom/core';
import { Layer, type CallOptions } from './layer.ts';
import { findOperation } from './operation-table.ts';
import type { Tensors } from './tensors.ts';

/** As Python passed them. */
export interface Arguments {
  readonly args: readonly unknown[];
  readonly kwargs: Readonly<Record<string, unknown>>;
}

interface StoredOperation {
  readonly module?: string | null;
  readonly class_name: string;
  readonly config: Record<string, unknown>;
}

const TF_LAYERS = ['TFOpLambda', 'SlicingOpLambda'];

/** Where Python finds an op that came from an `.h5` file, which does not say. */
function moduleOf(className: string): string {
  if (/^(Cast|ConvertToTensor|StopGradient|Unstack|Shape)$/.test(className)) return 'keras.src.ops.core';
  return /elu|ilu|sigmoid|soft|onehot/i.test(className) ? 'keras.src.ops.nn' : 'keras.src.ops.numpy';
}

/** A step of a loaded model that was written as an op on Keras tensors, such as `x + 1`. */
export class Operation extends Layer<Tensors, Tensors> {
  protected override autocast = false;
  protected override callOptionNames = ['arguments'];
  readonly #entry: StoredOperation;

  constructor({ module, class_name: className, config }: StoredOperation) {
    super({ name: config.name as string | undefined });
    this.#entry = { module: module ?? moduleOf(className), class_name: className, config };
  }

  /** An `.h5` file has no modules. There, an op is told from a layer of its name by having no `trainable`. */
  static isStored({ module, class_name: className, config }: StoredOperation): boolean {
    if (TF_LAYERS.includes(className) || module?.startsWith('keras.src.ops.')) return true;
    return module === undefined && findOperation(className) !== undefined && !('trainable' in config);
  }

  static functionOf({ class_name: className, config }: StoredOperation): string {
    return TF_LAYERS.includes(className) ? String(config.function) : className;
  }

  static isKnown(entry: StoredOperation): boolean {
    return findOperation(Operation.functionOf(entry)) !== undefined;
  }

  static argumentsIn(options: CallOptions): Arguments {
    return (options as { arguments: Arguments }).arguments;
  }

  get entry(): StoredOperation {
    return this.#entry;
  }

  applyTo(given: Arguments): Tensors {
    return this.apply(tensorsIn(given), { arguments: given } as CallOptions);
  }

  protected call(_inputs: Tensors, options: CallOptions): Tensors {
    const { args, kwargs } = Operation.argumentsIn(options);
    // Keras 3 keeps an op's settings in its config, while that of Keras 2 is only the layer's.
    const settings = TF_LAYERS.includes(this.#entry.class_name) ? {} : this.#entry.config;
    return findOperation(Operation.functionOf(this.#entry))?.(args, { ...settings, ...kwargs }) as Tensors;
  }
}
