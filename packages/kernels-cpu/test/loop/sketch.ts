import {
  SCALAR_FUNCTIONS,
  bytesPerElement,
  decodeData,
  denseStrides,
  elementAt,
  encodeElements,
  sizeOf,
} from '@tensorloom/core';
import { cpuBackend } from '../../src/index.ts';

export function readElements(buffer, dtype) {
  const bytes = new Uint8Array(buffer.byteLength);
  cpuBackend.download(buffer, bytes);
  const data = decodeData(bytes, dtype);
  return Array.from({ length: bytes.length / bytesPerElement(dtype) }, (_, i) => elementAt(data, dtype, i));
}

export function uploadElements(values, dtype) {
  return cpuBackend.upload(encodeElements(values, dtype));
}

/** A loop in the making, with its data. Methods that give a value return the index of its instruction. */
export class Sketch {
  instructions = [];
  inputs = [];
  outputs = [];

  constructor({ batch = [], rows = [], columns = [] }) {
    Object.assign(this, { batch, rows, columns, shape: [...batch, ...rows, ...columns] });
    this.size = sizeOf(this.shape);
  }

  add(instruction) {
    return this.instructions.push(instruction) - 1;
  }

  dtypeOf(value) {
    return this.instructions[value].dtype;
  }

  load(values, dtype = 'float32', access = { offset: 0, strides: denseStrides(this.shape) }) {
    return this.add({ op: 'load', dtype, access, input: this.inputs.push({ values, dtype }) - 1 });
  }

  constant(value, dtype = 'float32') {
    return this.add({ op: 'constant', dtype, bytes: encodeElements([value], dtype) });
  }

  apply(fn, ...args) {
    return this.add({ op: 'apply', fn, args, dtype: SCALAR_FUNCTIONS[fn].result(this.dtypeOf(args.at(-1))) });
  }

  cast(value, dtype) {
    return this.add({ op: 'apply', fn: 'cast', args: [value], dtype });
  }

  reduceColumns(combine, arg) {
    return this.add({ op: 'reduceColumns', dtype: this.dtypeOf(arg), combine, arg });
  }

  reduceRows(combine, arg) {
    this.#write({ op: 'reduceRows', combine, arg }, this.size / sizeOf(this.rows));
  }

  /** `over` is a dense load whose input the store overwrites. */
  store(arg, over) {
    this.#write({ op: 'store', per: 'element', arg }, this.size, this.instructions[over]?.input);
  }

  storeRows(arg) {
    this.#write({ op: 'store', per: 'row', arg }, this.size / sizeOf(this.columns));
  }

  #write(instruction, count, over) {
    const dtype = this.dtypeOf(instruction.arg);
    this.add({ ...instruction, dtype, output: this.outputs.push({ dtype, count, over }) - 1 });
  }

  plan() {
    const inputs = this.inputs.map(({ values, dtype }, at) => ({
      space: 'input',
      at,
      byteLength: values.length * bytesPerElement(dtype),
    }));
    const lengths = this.outputs.map(({ dtype, count }) => count * bytesPerElement(dtype));
    const outputs = this.outputs.map(
      ({ over }, at) => inputs[over] ?? { space: 'output', at, byteLength: lengths[at] },
    );
    const loop = { batch: this.batch, rows: this.rows, columns: this.columns, instructions: this.instructions };
    return {
      inputs: inputs.map((place) => ({ byteLength: place.byteLength, mutable: outputs.includes(place) })),
      outputs: lengths,
      arenaBytes: 0,
      steps: [{ kind: 'loop', label: 'Sketch', loop, inputs, outputs }],
    };
  }

  upload() {
    return this.inputs.map(({ values, dtype }) => uploadElements(values, dtype));
  }

  /** The elements of each output. */
  run() {
    const inputs = this.upload();
    const results = cpuBackend.compile(this.plan()).run(inputs);
    return this.outputs.map(({ dtype, over }, at) => readElements(inputs[over] ?? results[at], dtype));
  }
}

/** One scalar function over lists of the same length. */
export function applyTo(fn, dtype, ...operands) {
  const sketch = new Sketch({ columns: [operands[0].length] });
  const loads = operands.map((values, i) => sketch.load(values, fn === 'select' && i === 0 ? 'bool' : dtype));
  sketch.store(sketch.apply(fn, ...loads));
  return sketch.run()[0];
}
