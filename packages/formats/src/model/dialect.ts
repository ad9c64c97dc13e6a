// A model file is untrusted. Its constants count against the limit on size, and its ops may read only its own assets.
import {
  Tensor,
  TensorloomError,
  attr,
  bytesPerElement,
  constant,
  defineOp,
  input,
  isPlain,
  sizeOf,
  stringsOf,
  type GraphTensor,
  type TensorSpec,
} from '@tensorloom/core';
import { tensorProto } from '@tensorloom/ops/internal';
import { readAttr, readDType } from '../graphdef/attr-values.ts';
import { unimplemented } from '../graphdef/failures.ts';
import type { Dialect } from '../graphdef/import/functions.ts';
import type { Replacement } from '../graphdef/import/replacements.ts';
import { loadTextTable } from '../graphdef/import/ops/text-table.ts';
import type { NodeDef } from '../proto/framework.ts';
import type { GraphFile } from './graph-file.ts';
import { CREATES_RESOURCE } from './resources.ts';

/** What a string takes besides its bytes. */
const STRING_BYTES = 8;

function refusePath(path: string): never {
  throw new TensorloomError('PermissionDenied', `a model may read only its own assets, got '${path}'.`);
}

const ReadAsset = defineOp('_ReadAsset', {
  inputs: { filename: input.tensor('string'), contents: input.tensor('string') },
  attrs: { paths: attr.list(attr.string()) },
  infer: () => ({ dtype: 'string', shape: [] }),
  host({ filename, contents, paths }) {
    const index = paths.indexOf(filename.item<string>());
    if (index < 0) refusePath(filename.item<string>());
    return constant([stringsOf(contents).toArray()[index]], { dtype: 'string', shape: [] });
  },
});

function constantBehind(tensor: Tensor): Tensor | undefined {
  if (tensor.kind === 'eager') return tensor;
  const { node, constant: value } = tensor as GraphTensor;
  return node.type === 'Identity' ? constantBehind(node.inputs[0]) : value;
}

export class ModelDialect implements Dialect {
  /** The contents of each asset, by the path that the graph is fed. */
  readonly assets = new Map<string, Uint8Array>();
  private readonly constants = new Map<NodeDef, Tensor>();

  readonly replacements = new Map<string, Replacement>([
    ['ReadFile', { inputs: 1, build: ([filename]) => [this.readAsset(filename)] }],
    [
      'InitializeTableFromTextFileV2',
      { inputs: 2, build: ([table, filename], attrs) => loadTextTable(table, this.readAsset(filename), attrs) },
    ],
  ]);

  constructor(private readonly file: GraphFile) {}

  adapt(given: NodeDef): NodeDef {
    if (given.op === 'WriteFile')
      throw new TensorloomError('PermissionDenied', 'a model must write no file, got WriteFile.');
    if (CREATES_RESOURCE.test(given.op)) {
      throw unimplemented(`a resource must be made outside any loop or branch, got ${given.op} inside one.`);
    }
    const { name, op, input: inputs, attr: attrs } = this.file.adapt?.(given) ?? given;
    const declared = Object.fromEntries(Object.entries(attrs).filter(([key]) => !key.startsWith('_')));
    if (op === 'Const') declared.value = { value: 'tensor', tensor: this.valueOf(given) };
    // Its log is ours, and never a file that it names.
    if (op === 'PrintV2') delete declared.output_stream;
    return { name, op, input: inputs, device: '', attr: declared };
  }

  /** The value of a Const node, which is decoded once. */
  valueOf(def: NodeDef): Tensor {
    const value = this.constants.get(def) ?? this.decode(def);
    this.constants.set(def, value);
    return value;
  }

  /** The type of a Const node's value, without decoding that. */
  typeOf({ attr: { value } }: NodeDef): TensorSpec {
    if (value?.value !== 'tensor')
      throw new TensorloomError('FailedPrecondition', 'a Const must have a value, got none.');
    if (value.tensor instanceof Tensor) return value.tensor.type;
    let header: ReturnType<typeof tensorProto.peekTensorProto>;
    try {
      header = tensorProto.peekTensorProto(value.tensor as Uint8Array);
    } catch (cause) {
      const reason = `a Const must have a known number of elements: ${(cause as TensorloomError).reason}`;
      throw new TensorloomError('FailedPrecondition', reason, { cause });
    }
    return { dtype: readDType(header.number), shape: header.shape };
  }

  private decode(def: NodeDef): Tensor {
    const { dtype, shape } = this.typeOf(def);
    const { value } = def.attr;
    if (value.tensor instanceof Tensor) return value.tensor;
    const width = isPlain(dtype) ? bytesPerElement(dtype) : STRING_BYTES;
    this.file.source.budget.unpack(sizeOf(shape) * width, this.file.path);
    return (isPlain(dtype) ? tensorProto.decodeTensorProto(value.tensor as Uint8Array) : readAttr(value)) as Tensor;
  }

  private readAsset(filename: Tensor): Tensor {
    const path = constantBehind(filename)?.item<string>();
    if (path !== undefined)
      return constant([this.assets.get(path) ?? refusePath(path)], { dtype: 'string', shape: [] });
    const contents = constant([...this.assets.values()], { dtype: 'string', shape: [this.assets.size] });
    return ReadAsset({ filename, contents, paths: [...this.assets.keys()] });
  }
}
