// Small models written by hand: as the text of a SavedModel, and as a TensorFlow.js graph.

export const text = (value) => `tensor { dtype: DT_STRING tensor_shape {} string_val: "${value}" }`;

export function node(name, op, inputs = [], attrs = {}) {
  const fields = Object.entries(attrs).map(([key, value]) => `attr { key: "${key}" value { ${value} } }`);
  return `node { name: "${name}" op: "${op}" ${inputs.map((input) => `input: "${input}"`).join(' ')} ${fields.join(' ')} }`;
}

export const textConstant = (name, value) => node(name, 'Const', [], { dtype: 'type: DT_STRING', value: text(value) });

/** A graph whose signature gives the string tensor `out`, and takes `path` if there is such a node. */
export function metaGraph(nodes, { tags = ['serve'], more = '' } = {}) {
  const end = (role, name) => `${role} { key: "${name}" value { name: "${name}:0" dtype: DT_STRING } }`;
  const inputs = nodes.some((each) => each.includes('name: "path"')) ? end('inputs', 'path') : '';
  return `meta_graphs {
    meta_info_def { ${tags.map((tag) => `tags: "${tag}"`).join(' ')} }
    graph_def { ${nodes.join('\n')} }
    signature_def { key: "serving_default" value { ${inputs} ${end('outputs', 'out')} } }
    ${more}
  }`;
}

const base64 = (word) => Buffer.from(word).toString('base64');
const constant = (name, type) => ({ name, op: 'Const', attr: { dtype: { type }, value: { tensor: { dtype: type } } } });
const tensorInfo = (name, resourceId) => ({ name: `${name}:0`, resourceId });

/** y = prelu(x @ kernel + bias), and the number of each word in a table that the initializer fills. */
export function tfjsModel(change = () => undefined) {
  const table = { key_dtype: { type: 'DT_STRING' }, value_dtype: { type: 'DT_INT64' }, shared_name: { s: '' } };
  const json = {
    signature: {
      inputs: { features: tensorInfo('x'), words: tensorInfo('words'), table: tensorInfo('table', 7) },
      outputs: { y: tensorInfo('y'), ids: tensorInfo('ids') },
    },
    initializerSignature: { outputs: { table: tensorInfo('table', 7) } },
    modelInitializer: {
      node: [
        ...[
          constant('keys', 'DT_STRING'),
          constant('values', 'DT_INT64'),
          { name: 'table', op: 'HashTableV2', attr: table },
        ],
        { name: 'fill', op: 'LookupTableImportV2', input: ['table', 'keys', 'values'] },
      ],
    },
    modelTopology: {
      node: [
        {
          name: 'x',
          op: 'Placeholder',
          attr: { dtype: { type: 'DT_FLOAT' }, shape: { shape: { dim: [{ size: '-1' }, { size: '2' }] } } },
        },
        { name: 'words', op: 'Placeholder', attr: { dtype: { type: 'DT_STRING' } } },
        { name: 'table', op: 'Placeholder', attr: { dtype: { type: 'DT_RESOURCE' } } },
        ...['kernel', 'bias', 'alpha'].map((name) => constant(name, 'DT_FLOAT')),
        constant('missing', 'DT_INT64'),
        {
          name: 'y',
          op: '_FusedMatMul',
          input: ['x', 'kernel', 'bias', 'alpha'],
          attr: { fused_ops: { list: { s: ['BiasAdd', 'Prelu'].map(base64) } } },
        },
        { name: 'ids', op: 'LookupTableFindV2', input: ['table', 'words', 'missing'] },
      ],
    },
    weightsManifest: [
      {
        paths: ['a.bin', 'b.bin'],
        weights: [
          { name: 'kernel', shape: [2, 2], dtype: 'float32', quantization: { dtype: 'uint8', scale: 0.5, min: -1 } },
          { name: 'bias', shape: [2], dtype: 'float32', quantization: { dtype: 'float16' } },
          { name: 'alpha', shape: [], dtype: 'float32' },
          { name: 'values', shape: [1], dtype: 'int32' },
          { name: 'missing', shape: [], dtype: 'int32' },
          { name: 'keys', shape: [1], dtype: 'string' },
        ],
      },
    ],
  };
  change(json);
  const arrays = [Uint8Array.of(4, 0, 6, 2), Uint16Array.of(0x3c00, 0), Float32Array.of(0.25), Int32Array.of(9, -1, 2)];
  const bytes = Buffer.concat([...arrays.map(({ buffer }) => Buffer.from(buffer)), Buffer.from('hi')]);
  return { 'model.json': JSON.stringify(json), 'a.bin': bytes.subarray(0, 7), 'b.bin': bytes.subarray(7) };
}
