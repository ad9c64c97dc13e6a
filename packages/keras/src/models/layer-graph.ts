import { Tensor, compatibleShapes, describeValue, formatShape, invalidArgument, isRecord } from '@tensorloom/core';
import { leavesOf, mapTensors, tensorsIn } from '@tensorloom/core';
import { expandDims, squeeze } from '@tensorloom/ops';
import { KerasTensor, type LayerCall } from '../layers/keras-tensor.ts';
import type { AnyLayer } from '../layers/layer.ts';
import { inDType, type Tensors } from '../layers/tensors.ts';

function kerasTensorsIn(structure: unknown): KerasTensor[] {
  return tensorsIn(structure).filter((tensor) => tensor instanceof KerasTensor);
}

function checkEnds(ends: Tensors, what: string): KerasTensor[] {
  const leaves = leavesOf(ends);
  if (leaves.length > 0 && leaves.every((leaf) => leaf instanceof KerasTensor)) return leaves;
  const rule = `the ${what} must come from keras.input or from layers applied to one`;
  throw invalidArgument(`${rule}, got ${describeValue(ends)}.`, 'Model');
}

/** Names of the tensors in a structure: an object's keys, and otherwise the layers that gave them. */
function namesOf(ends: Tensors): string[] {
  if (isRecord(ends) && Object.values(ends).every((end) => end instanceof Tensor)) return Object.keys(ends).sort();
  return kerasTensorsIn(ends).map(({ source }) => source.layer.name);
}

/** As in Keras, a last axis of 1 may be missing or extra, and the dtype may differ. */
function conform(given: Tensor, declared: KerasTensor, name: string): Tensor {
  let x = given;
  if (x.rank === declared.rank - 1 && declared.shape.at(-1) === 1) x = expandDims(x, -1);
  if (x.rank === declared.rank + 1 && x.shape.at(-1) === 1) x = squeeze(x, { axis: [-1] });
  if (compatibleShapes(x.shape, declared.shape)) return inDType(x, declared.dtype);
  throw invalidArgument(
    `input '${name}' must have shape ${formatShape(declared.shape)}, got ${formatShape(given.shape)}. ` +
      'Reshape the data, or change keras.input. The first axis is the batch.',
  );
}

/** The layer calls that lead from some Keras tensors to others. */
export class LayerGraph {
  readonly inputs: readonly KerasTensor[];
  readonly outputs: readonly KerasTensor[];
  readonly outputNames: readonly string[];
  /** Each after those that it takes inputs from. */
  readonly calls: readonly LayerCall[];
  /** In Keras's order, which is that of the weights. */
  layers: readonly AnyLayer[];
  readonly inputNames: readonly string[];

  constructor(
    readonly inputOutline: Tensors,
    readonly outputOutline: Tensors,
  ) {
    this.inputs = checkEnds(inputOutline, 'inputs');
    this.outputs = checkEnds(outputOutline, 'outputs');
    this.inputNames = namesOf(inputOutline);
    this.outputNames = namesOf(outputOutline);
    const { calls, layers } = this.walkBack();
    this.calls = calls;
    const depths = this.layerDepths();
    this.layers = layers.sort((a, b) => (depths.get(b) ?? 0) - (depths.get(a) ?? 0));
    this.checkNames();
  }

  run(inputs: Tensors): Tensors {
    const values = new Map<Tensor, Tensor>(this.conformed(inputs).map((x, index) => [this.inputs[index], x]));
    const fill = <Structure>(structure: Structure): Structure => mapTensors(structure, (x) => values.get(x) ?? x);
    for (const { layer, inputs, options, outputs } of this.calls) {
      const results = tensorsIn(layer.apply(fill(inputs), fill(options)));
      tensorsIn(outputs).forEach((output, index) => values.set(output, results[index]));
    }
    return fill(this.outputOutline);
  }

  /** A tensor for each input, of its dtype and rank. */
  conformed(inputs: Tensors): Tensor[] {
    return this.inOrder(inputs).map((x, index) => conform(x, this.inputs[index], this.inputNames[index]));
  }

  /** Takes the order of a file, by which its weights go. */
  orderLike(layers: readonly AnyLayer[]): void {
    const own = new Set(this.layers);
    this.layers = layers.filter((layer) => own.has(layer));
  }

  /** The Keras tensors that a call takes. */
  sourcesOf({ inputs, options }: LayerCall): KerasTensor[] {
    return kerasTensorsIn([inputs, options]);
  }

  private inOrder(inputs: Tensors): Tensor[] {
    const { inputNames } = this;
    const tensors = tensorsIn(isRecord(inputs) ? inputNames.map((name) => inputs[name]) : inputs);
    if (tensors.length === inputNames.length && tensorsIn(inputs).length === tensors.length) return tensors;
    const got = isRecord(inputs) ? `{${Object.keys(inputs).join(', ')}}` : tensors.length;
    throw invalidArgument(`the inputs must be one tensor for each of ${inputNames.join(', ')}, got ${got}.`);
  }

  /** Finds the calls in an order to run them, and the layers in the order that they are met from the outputs. */
  private walkBack(): { calls: LayerCall[]; layers: AnyLayer[] } {
    const calls = new Set<LayerCall>();
    const layers = new Set<AnyLayer>();
    const visit = (tensor: KerasTensor): void => {
      const { source } = tensor;
      const isInput = this.inputs.includes(tensor);
      const sources = this.sourcesOf(source);
      // A model that starts midway through another does not own the layer that gave its input.
      if (!isInput || sources.length === 0) layers.add(source.layer);
      if (isInput || calls.has(source)) return;
      if (sources.length === 0) {
        const reason = `the outputs must follow from the inputs, got one that needs '${source.layer.name}'.`;
        throw invalidArgument(`${reason} Add it to the inputs.`, 'Model');
      }
      sources.forEach(visit);
      calls.add(source);
    };
    [...this.outputs, ...this.inputs].forEach(visit);
    return { calls: [...calls], layers: [...layers] };
  }

  /** The longest way from each layer to an output. */
  private layerDepths(): Map<AnyLayer, number> {
    const ofCalls = new Map<LayerCall, number>();
    const ofLayers = new Map<AnyLayer, number>();
    for (const call of [...this.calls.toReversed(), ...this.inputs.map(({ source }) => source)]) {
      const depth = Math.max(ofCalls.get(call) ?? 0, ofLayers.get(call.layer) ?? 0);
      ofLayers.set(call.layer, depth);
      for (const { source } of this.sourcesOf(call)) ofCalls.set(source, Math.max(depth + 1, ofCalls.get(source) ?? 0));
    }
    return ofLayers;
  }

  private checkNames(): void {
    const names = new Set<string>();
    for (const { name } of this.layers) {
      if (names.has(name)) throw invalidArgument(`each layer must have its own name, got '${name}' twice.`, 'Model');
      names.add(name);
    }
  }
}
