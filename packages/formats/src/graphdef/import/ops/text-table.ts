// A vocabulary file has an entry on each line. Its key and its value are each a column, the line, or the line's number.
import {
  attr,
  constant,
  defineOp,
  input,
  invalidArgument,
  type Attrs,
  type DType,
  type Tensor,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { Table } from '@tensorloom/ops/internal';
import { asBuffer } from '../../../source/zip.ts';

const WHOLE_LINE = -2;
const LINE_NUMBER = -1;
const ALL_LINES = -1;

/** Latin-1 keeps the bytes as they are. TensorFlow drops every carriage return. */
function linesOf(contents: Uint8Array, count: number): string[] {
  const lines = asBuffer(contents).toString('latin1').replaceAll('\r', '').split('\n');
  if (lines.at(-1) === '') lines.pop();
  if (lines.length < count) throw invalidArgument(`the vocabulary must have ${count} lines, got ${lines.length}.`);
  const used = count === ALL_LINES ? lines : lines.slice(0, count);
  if (!used.includes('')) return used;
  throw invalidArgument(`each line of the vocabulary must have text, got none on line ${used.indexOf('') + 1}.`);
}

function columnOf(lines: readonly string[], index: number, delimiter: string, offset: number, dtype: DType): Tensor {
  const shape = [lines.length];
  if (index === LINE_NUMBER) {
    const numbers = lines.map((_, line) => line + offset);
    return constant(numbers, { dtype, shape });
  }
  const fields = lines.map((line, number) => {
    const field = index === WHOLE_LINE ? line : line.split(delimiter)[index];
    if (field !== undefined) return Buffer.from(field, 'latin1');
    throw invalidArgument(
      `each line of the vocabulary must have ${index + 1} columns, got fewer on line ${number + 1}.`,
    );
  });
  const strings = constant(fields, { dtype: 'string', shape });
  if (dtype === 'string') return strings;
  const numbers = rawOps.StringToNumber({ string_tensor: strings, out_type: dtype as 'int64' });
  return dtype === 'int32' || dtype === 'int64' ? numbers.add(offset) : numbers;
}

const LoadTextTable = defineOp('_LoadTextTable', {
  inputs: { handle: input.tensor('resource'), contents: input.tensor('string') },
  attrs: {
    key_index: attr.int(WHOLE_LINE),
    value_index: attr.int(WHOLE_LINE),
    vocab_size: attr.int(ALL_LINES).or(ALL_LINES),
    delimiter: attr.string().or('\t'),
    offset: attr.int().or(0),
  },
  outputs: [],
  stateful: true,
  infer: () => [],
  host({ handle, contents, key_index, value_index, vocab_size, delimiter, offset }) {
    const table = Table.of(handle);
    const lines = linesOf(contents.data('string')[0], vocab_size);
    const column = (index: number, dtype: DType): Tensor => columnOf(lines, index, delimiter, offset, dtype);
    table.load(column(key_index, table.keyDType), column(value_index, table.content.dtype));
    return [];
  },
});

/** Does the work of InitializeTableFromTextFileV2, given the file's contents. */
export function loadTextTable(handle: Tensor, contents: Tensor, attrs: Attrs): Tensor[] {
  return LoadTextTable({ ...attrs, handle, contents } as never);
}
