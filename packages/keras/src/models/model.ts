import { TensorloomError, checkOptions, invalidArgument, tensorsIn, tracedFunction } from '@tensorloom/core';
import type { FilePath, ServeOptions, Tensor, TracedFunction } from '@tensorloom/core';
import type { ModelLocation, SourceOptions } from '@tensorloom/formats';
import { currentStrategy, withStrategy, type Strategy } from '@tensorloom/core';
import { GradientTape } from '@tensorloom/gradients';
import { shape, slice } from '@tensorloom/ops';
import type { Logs } from '../callbacks/callback.ts';
import type { History } from '../callbacks/history.ts';
import { Layer, type AnyLayer, type CallOptions, type LayerOptions } from '../layers/layer.ts';
import { shapesOf, type Tensors } from '../layers/tensors.ts';
import { Metric } from '../metrics/metric.ts';
import { toOptimizer, type OptimizerIdentifier } from '../optimizers/identifier.ts';
import { LossScaleOptimizer } from '../optimizers/loss-scale.ts';
import type { Optimizer } from '../optimizers/optimizer.ts';
import { loadWeights } from '../saving/load-weights.ts';
import { saveModel, saveWeights } from '../saving/save.ts';
import type { Batch, Data } from '../training/batches.ts';
import { Objective, type ObjectiveOptions } from '../training/objective.ts';
import type { EvaluateOptions, FitOptions, PredictOptions } from '../training/options.ts';
import { labelsAndOptions, type BatchStream } from '../training/streamed-batches.ts';
import { Trainer } from '../training/trainer.ts';
import type { StepLogs } from '../training/steps.ts';
import { LayerGraph } from './layer-graph.ts';
import { formatSummary } from './summary.ts';

export interface CompileOptions extends ObjectiveOptions {
  /** Needed for training, but not for `evaluate`. */
  readonly optimizer?: OptimizerIdentifier;
  /** Whether a model with 'mixed_float16' layers wraps it in a LossScaleOptimizer. True by default. */
  readonly autoScaleLoss?: boolean;
}

const COMPILE_OPTIONS = ['optimizer', 'loss', 'lossWeights', 'metrics', 'weightedMetrics', 'autoScaleLoss'] as const;

type BatchOptions = Pick<EvaluateOptions, 'sampleWeight'>;

export type AnyModel = Model<Tensors, Tensors>;

/** A layer that can be trained. Make one from Keras tensors, or subclass it and define `call`. */
export class Model<Inputs extends Tensors = Tensor, Outputs extends Tensors = Tensor> extends Layer<Inputs, Outputs> {
  /** A callback sets this to end `fit` early. */
  stopTraining = false;
  /** @internal What kept a loaded model from being compiled as it was saved. */
  whyUncompiled: string | undefined;
  protected override autocast = false;
  #served: TracedFunction<Tensor[], Tensor[]> | undefined;
  #graph: LayerGraph | undefined;
  #strategy = currentStrategy();
  #optimizer: Optimizer | undefined;
  #objective: Objective | undefined;
  #goals: ObjectiveOptions | undefined;
  #trainer = new Trainer(this);

  constructor(options?: LayerOptions);
  constructor(inputs: Inputs, outputs: Outputs, options?: LayerOptions);
  constructor(first?: Inputs | LayerOptions, outputs?: Outputs, options?: LayerOptions) {
    const functional = outputs !== undefined || tensorsIn(first).length > 0;
    super(functional ? options : (first as LayerOptions | undefined));
    if (functional) this.setGraph(first as Inputs, outputs as Outputs);
  }

  /** The layers directly in it. */
  get layers(): AnyLayer[] {
    return this.sublayers();
  }

  /** The Keras tensors that it starts from. A subclassed model has none. */
  get inputs(): readonly Tensor[] {
    return this.#graph?.inputs ?? [];
  }

  get outputs(): readonly Tensor[] {
    return this.#graph?.outputs ?? [];
  }

  get optimizer(): Optimizer {
    return this.#optimizer ?? this.needsCompiling('an optimizer');
  }

  /** @internal A model with a `trainStep` of its own may do without. */
  get hasOptimizer(): boolean {
    return this.#optimizer !== undefined;
  }

  /** The running loss, the metrics of `compile`, and any that the model or its layers hold as properties. */
  get metrics(): Metric[] {
    const members = this.flattenLayers().flatMap((layer) => layer.members());
    return [...(this.#objective?.metrics ?? []), ...members.filter((member) => member instanceof Metric)];
  }

  /** @internal */
  get objective(): Objective {
    return this.#objective ?? this.needsCompiling('a loss');
  }

  /** @internal The strategy in scope, or else the one that it was made or compiled under. */
  get strategy(): Strategy | undefined {
    return currentStrategy() ?? this.#strategy;
  }

  /** @internal What `compile` was given, if it was called. */
  get compileOptions(): CompileOptions | undefined {
    return this.#goals && { optimizer: this.#optimizer, ...this.#goals };
  }

  /** @internal */
  get graph(): LayerGraph | undefined {
    return this.#graph;
  }

  /** @internal How a file describes it. Undefined for a subclass that computes or describes itself in its own way. */
  get form(): 'Sequential' | 'Functional' | undefined {
    return this.#graph !== undefined && this.getConfig === Layer.prototype.getConfig ? 'Functional' : undefined;
  }

  /** @internal */
  get storedClassName(): string {
    return this.constructor === Model ? 'Functional' : this.constructor.name;
  }

  /** A layer by its name or position. */
  getLayer(key: string | number): AnyLayer {
    const { layers } = this;
    const found = typeof key === 'number' ? layers.at(key) : layers.find(({ name }) => name === key);
    if (found !== undefined) return found;
    const reason = `the layer must be one of ${layers.map(({ name }) => name).join(', ')}, got '${key}'.`;
    throw new TensorloomError('NotFound', reason, { op: this.label });
  }

  /** Prints a table of the layers, their output shapes and their sizes. */
  summary(options?: { readonly print?: (text: string) => void }): void {
    const { print = console.log } = checkOptions('summary', options, ['print']);
    print(formatSummary(this, this.#graph));
  }

  /** Chooses how the model is trained and judged. */
  compile(options: CompileOptions): void {
    const { optimizer, autoScaleLoss = true, ...goals } = checkOptions('compile', options, COMPILE_OPTIONS);
    const objective = new Objective(goals, () => this.#graph?.outputNames);
    const given = optimizer === undefined ? undefined : toOptimizer(optimizer, 'compile');
    const underflows = this.flattenLayers().some(({ policy }) => policy === 'mixed_float16');
    const scaled = given !== undefined && autoScaleLoss && underflows && !(given instanceof LossScaleOptimizer);
    this.#optimizer = scaled ? new LossScaleOptimizer(given) : given;
    this.#goals = goals;
    this.#strategy = this.strategy;
    this.#objective = objective;
    this.#trainer = new Trainer(this);
  }

  /** Trains for some epochs, off the main thread. */
  fit(batches: BatchStream, options?: FitOptions): Promise<History>;
  fit(inputs: Data, labels?: Data, options?: FitOptions): Promise<History>;
  fit(inputs: Data | BatchStream, ...rest: unknown[]): Promise<History> {
    return this.distributed((trainer) => trainer.fit(inputs, ...labelsAndOptions<FitOptions>(inputs, rest)));
  }

  /** The loss and metrics over some data. */
  evaluate(batches: BatchStream, options?: EvaluateOptions): Promise<Logs>;
  evaluate(inputs: Data, labels?: Data, options?: EvaluateOptions): Promise<Logs>;
  evaluate(inputs: Data | BatchStream, ...rest: unknown[]): Promise<Logs> {
    return this.distributed((trainer) => trainer.evaluate(inputs, ...labelsAndOptions<EvaluateOptions>(inputs, rest)));
  }

  /** The outputs for some data, computed in batches. */
  predict(inputs: Data | BatchStream, options?: PredictOptions): Promise<Outputs> {
    return this.#trainer.predict(inputs, options) as Promise<Outputs>;
  }

  /** Makes one update, and gives the loss and metrics of this batch alone. */
  async trainOnBatch(inputs: Data, labels?: Data, options?: BatchOptions): Promise<Logs> {
    const { sampleWeight } = checkOptions('trainOnBatch', options, ['sampleWeight']);
    return this.distributed((trainer) => trainer.onBatch('train', [inputs, labels, sampleWeight]));
  }

  /** The loss and metrics of one batch. */
  async testOnBatch(inputs: Data, labels?: Data, options?: BatchOptions): Promise<Logs> {
    const { sampleWeight } = checkOptions('testOnBatch', options, ['sampleWeight']);
    return this.distributed((trainer) => trainer.onBatch('test', [inputs, labels, sampleWeight]));
  }

  /** The outputs for one batch. */
  predictOnBatch(inputs: Data): Promise<Outputs> {
    return this.#trainer.predictOnBatch(inputs) as Promise<Outputs>;
  }

  /**
   * The outputs for one batch, as lists in the model's order. Unlike `predict`, it is made for a server: calls may
   * overlap, and new shapes are compiled without holding up the event loop.
   */
  async run(inputs: readonly Tensor[], options?: ServeOptions): Promise<Tensor[]> {
    const graph = this.#graph;
    const tensors = this.naming(() => graph?.conformed(inputs) ?? [inputs].flat());
    this.#served ??= tracedFunction(
      (...list) => tensorsIn(this.apply((list.length === 1 ? list[0] : list) as never, { training: false })),
      { inputSignature: graph?.inputs.map(({ dtype, shape }) => ({ dtype, shape })) },
    );
    return this.#served.serve(tensors, options);
  }

  /** Writes the architecture, the weights and the state of training to a `.keras` file, in one atomic step. */
  save(path: FilePath): Promise<void> {
    return saveModel(this, path);
  }

  /** Writes the weights and the optimizer's state to a `.weights.h5` file, in one atomic step. */
  saveWeights(path: FilePath): Promise<void> {
    return saveWeights(this, path);
  }

  /** Takes the weights from a `.weights.h5` file, or from any that `loadModel` opens. The model must be built. */
  loadWeights(location: ModelLocation, options?: SourceOptions): Promise<void> {
    return loadWeights(this, location, options);
  }

  /** One step of training. It is traced, so an override is plain tensor code that runs as one plan. */
  trainStep(batch: Batch<Inputs>): StepLogs {
    const tape = new GradientTape();
    const [predictions, loss, scaledLoss] = tape.record(() => {
      const [outputs, total] = this.forward(batch, true);
      return [outputs, total, this.optimizer.scaleLoss(total)] as const;
    });
    const variables = this.trainableWeights;
    if (variables.length === 0) {
      throw invalidArgument('the model must have trainable weights, got none. Set trainable on a layer.', this.label);
    }
    this.optimizer.apply(tape.gradient(scaledLoss, variables), variables);
    return this.computeMetrics(batch, predictions, loss);
  }

  /** One step of evaluation. It is traced, as `trainStep` is. */
  testStep(batch: Batch<Inputs>): StepLogs {
    return this.computeMetrics(batch, ...this.forward(batch, false));
  }

  /** The scalar that training lowers: the weighted sum of the losses of `compile`, and the layers' `losses`. */
  computeLoss(batch: Batch<Inputs>, predictions: Outputs): Tensor {
    return this.objective.computeLoss(batch, predictions, this.losses);
  }

  /** Adds a batch to the running loss and the metrics of `compile`, and gives the results of all `metrics`. */
  computeMetrics(batch: Batch<Inputs>, predictions: Outputs, loss: Tensor): StepLogs {
    const batchSize = slice(shape(tensorsIn(batch.inputs)[0]), [0], [1]);
    this.objective.updateMetrics(batch, predictions, loss, batchSize);
    const logs: StepLogs = {};
    for (const metric of this.metrics) logs[this.objective.logName(metric)] = metric.result().reduceMean();
    return logs;
  }

  resetMetrics(): void {
    for (const metric of this.metrics) metric.resetState();
  }

  /** @internal Whether labels go to the losses as they are given, so that their values can be checked beforehand. */
  get usesCompiledLoss(): boolean {
    return (['trainStep', 'testStep', 'computeLoss'] as const).every((name) => this[name] === Model.prototype[name]);
  }

  protected call(inputs: Inputs, _options: CallOptions): Outputs {
    if (this.#graph !== undefined) return this.#graph.run(inputs) as Outputs;
    throw invalidArgument('a model must have inputs and outputs, or be a subclass that defines call(), got neither.');
  }

  protected override sublayers(): AnyLayer[] {
    return [...new Set([...(this.#graph?.layers ?? []), ...super.sublayers()])];
  }

  /** Makes this the functional model from `inputs` to `outputs`. */
  protected setGraph(inputs: Tensors, outputs: Tensors): void {
    this.#graph = new LayerGraph(inputs, outputs);
    this.#served = undefined;
    this.build(shapesOf(inputs));
    if (!this.trainable) this.trainable = false;
  }

  private distributed<Result>(body: (trainer: Trainer) => Result): Result {
    return withStrategy(this.strategy, () => body(this.#trainer));
  }

  private forward(batch: Batch<Inputs>, training: boolean): [Outputs, Tensor] {
    const predictions = this.apply(batch.inputs, { training });
    return [predictions, this.computeLoss(batch, predictions)];
  }

  private needsCompiling(what: string): never {
    const reason = `the model must be compiled with ${what}, got none. Call compile({ optimizer, loss }) first.`;
    const stored = this.whyUncompiled === undefined ? '' : ` Its saved settings were not used: ${this.whyUncompiled}`;
    throw new TensorloomError('FailedPrecondition', reason + stored, { op: this.label });
  }
}
