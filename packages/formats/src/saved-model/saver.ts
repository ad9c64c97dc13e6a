// The nodes with which TensorFlow restores and saves a graph's variables, and the lists by which it finds those.
import { constant, type AttrKind, type GraphTensor, type VariableCell } from '@tensorloom/core';
import { writeAttr } from '../graphdef/attr-values.ts';
import type { AttrValue, NodeDef } from '../proto/framework.ts';
import { variableDefMessage, type CollectionDef, type SaverDef } from '../proto/saved-model.ts';

export const SAVER_SCOPE = 'save';
const BUNDLE_FORMAT = 2;

export interface Saver {
  readonly nodes: readonly NodeDef[];
  readonly def: SaverDef;
  readonly collections: Readonly<Record<string, CollectionDef>>;
}

const single = (kind: AttrKind, value: unknown): AttrValue => writeAttr(value, { kind, list: false });

/** Each variable is saved under its shared name. */
export function saverFor(variables: readonly (readonly [VariableCell, GraphTensor])[], scope: string): Saver {
  const nodes: NodeDef[] = [];
  const add = (name: string, op: string, input: readonly string[], attr: Record<string, AttrValue> = {}): string => {
    nodes.push({ name: `${scope}/${name}`, op, input, device: '', attr });
    return `${scope}/${name}`;
  };
  const string = single('type', 'string');
  const addText = (name: string, text: string | string[]): string =>
    add(name, 'Const', [], { dtype: string, value: single('tensor', constant(text)) });
  const dtypes = writeAttr(
    variables.map(([cell]) => cell.content.dtype),
    { kind: 'type', list: true },
  );
  const prefix = add('prefix', 'PlaceholderWithDefault', [addText('default_prefix', 'model')], {
    dtype: string,
    shape: single('shape', []),
  });
  const keys = variables.map(([, { node }]) => node.attrs.shared_name as string);
  const request = [
    prefix,
    addText('names', keys),
    addText(
      'slices',
      keys.map(() => ''),
    ),
  ];
  const restore = add('restore', 'RestoreV2', request, { dtypes });
  const defs = variables.map(([cell, { name, node }], index) => {
    const attr = { dtype: single('type', cell.content.dtype) };
    return {
      variable_name: name,
      initializer_name: add(`assign_${index}`, 'AssignVariableOp', [node.name, `${restore}:${index}`], attr),
      snapshot_name: `${add(`read_${index}`, 'ReadVariableOp', [node.name], attr)}:0`,
      is_resource: true,
      trainable: cell.trainable,
    };
  });
  const save = add('write', 'SaveV2', [...request, ...defs.map((def) => def.snapshot_name)], { dtypes });
  const listOf = (listed: typeof defs): CollectionDef => ({
    bytes_list: { value: listed.map((def) => variableDefMessage.write(def)) },
  });
  const trainable = defs.filter((def) => def.trainable);
  const def = {
    filename_tensor_name: `${prefix}:0`,
    save_tensor_name: `${add('written', 'Identity', [prefix, `^${save}`], { T: string })}:0`,
    restore_op_name: add(
      'restore_all',
      'NoOp',
      defs.map((each) => `^${each.initializer_name}`),
    ),
    version: BUNDLE_FORMAT,
  };
  const collections = {
    variables: listOf(defs),
    ...(trainable.length > 0 && { trainable_variables: listOf(trainable) }),
  };
  return { nodes, def, collections };
}
