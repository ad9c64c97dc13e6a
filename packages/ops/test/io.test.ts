import { PLAIN } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { counting, expectInEveryMode, expectInvalid, ints } from './modes.ts';

const { io } = tf;
const binary = (values) => tf.constant(values, { dtype: 'string' });
const hex = (text) => binary(Uint8Array.from(Buffer.from(text.replaceAll(' ', ''), 'hex')));

/** Each byte of a message is changed, and the message is cut at each: it must parse or be refused. */
function expectDamageHandled(bytes, parse) {
  const codes = new Set();
  for (let at = 0; at < bytes.length; at++) {
    for (const damaged of [bytes.slice(0, at), ...[0, 11, 127, 255].map((byte) => bytes.with(at, byte))]) {
      try {
        parse(binary(damaged));
      } catch (error) {
        codes.add(error.code ?? error);
      }
    }
  }
  expect([...codes]).toEqual(['InvalidArgument']);
}

describe('decodeCsv', () => {
  test('takes defaults and required columns', () => {
    const decode = (records) => io.decodeCsv(records, [0.5, { dtype: 'int32' }, 'none', 7n], { naValue: 'NA' });
    const records = tf.constant(['1.5,2,"a,""b""",9007199254740993\r', 'NA,-3,,']);
    expectInEveryMode(
      decode,
      [records],
      [
        [1.5, 0.5],
        [2, -3],
        ['a,"b"', 'none'],
        [2n ** 53n + 1n, 7n],
      ],
    );
  });

  test('selects columns', () => {
    const columns = io.decodeCsv('a;1;b;2', [0, ''], { fieldDelim: ';', selectCols: [1, 2] });
    expect(columns.map((column) => column.item())).toEqual([1, 'b']);
  });

  test('names the record that is wrong', () => {
    expectInvalid(() => io.decodeCsv(['1,2', '1;2'], ['', '']), /2 fields between ",", got "1;2" as record 1/);
    expectInvalid(() => io.decodeCsv(['1,x'], [0, 0]), /field 1 must be a number/);
    expectInvalid(() => io.decodeCsv(['"a"b'], ['']), /must end with a quote/);
    expectInvalid(() => io.decodeCsv(['1'], [0, 0], { selectCols: [1, 0] }), /must rise/);
  });
});

describe('bytes', () => {
  test('decodeRaw pads, cuts and swaps', () => {
    const decode = (x) => io.decodeRaw(x, 'uint16', { fixedLength: 4, littleEndian: false });
    expectInEveryMode(
      decode,
      [tf.constant(['\x01\x02', '\0\x01\0\x02\0\x03'])],
      [
        [258, 0],
        [1, 2],
      ],
    );
    expect(io.decodeRaw('\0\x02', 'bool').array()).toEqual([false, true]);
  });

  test('Base64 agrees with Node at every length', () => {
    const texts = Array.from({ length: 300 }, (_, length) => Uint8Array.from({ length }, (_, i) => 251 * i + length));
    expect(io.encodeBase64(binary(texts)).array()).toEqual(
      texts.map((text) => Buffer.from(text).toString('base64url')),
    );
    expect(io.decodeBase64(io.encodeBase64(binary(texts), { pad: true })).data()).toEqual(texts);
  });

  test.each(['a b ', 'ab=c', 'ab=', '====', 'éé', 'a+cd', 'abc\n'])('%j is not Base64', (text) => {
    expectInvalid(() => io.decodeBase64(['YQ', text, 'YQ']), /URL-safe Base64/);
    expectInvalid(() => io.decodeBase64(text), /URL-safe Base64/);
  });

  test('the image codecs are here too', () => {
    expect(io.decodePng).toBe(tf.image.decodePng);
  });
});

describe('serialised tensors', () => {
  test.each(PLAIN)('%s survives the trip', (dtype) => {
    const x = counting(40, 3).cast(dtype);
    expect(io.parseTensor(io.serializeTensor(x), dtype).array()).toEqual(x.array());
  });

  test.each([
    ['float16', '0813 1204 12020803 6a05 8078 808003', [1, -2, -2]],
    ['int8', '38 ffffffffffffffffff01 0806 1204 12020802', [-1, -1]],
    ['uint64', '0817 1200 8801 ffffffffffffffffff01', 2n ** 64n - 1n],
    ['complex64', '0808 1204 12020802 4a08 0000803f 00000040', Array(2).fill({ real: 1, imag: 2 })],
    ['float64', '0802 1204 12020802', [0, 0]],
    ['string', '0807 1204 12020802 420161', ['a', 'a']],
    ['string', '0807 1204 12020802 2205 0102 616263', ['a', 'bc']],
  ])('reads %s from %s', (dtype, bytes, expected) => {
    expect(io.parseTensor(hex(bytes), dtype).array()).toEqual(expected);
  });

  test('a vast shape or damaged bytes are refused', () => {
    expectInvalid(() => io.parseTensor(hex('0801 1209 1207 08 8080808080 20'), 'float32'), /may fill/);
    for (const x of [counting(2, 2), tf.constant(['ab', 'c'])]) {
      expectDamageHandled(io.serializeTensor(x).data()[0], (bytes) => io.parseTensor(bytes, x.dtype));
    }
  });
});

describe('Examples', () => {
  const first = io.encodeExample({ id: -(2n ** 62n), xy: [1, 2], tags: ['a', 'é'], steps: ints([1, 300]) });
  const second = io.encodeExample({ id: true, tags: Uint8Array.of(98) });
  const features = {
    id: new io.FixedLenFeature([], 'int64'),
    xy: new io.FixedLenFeature([2], 'float32', { defaultValue: [8, 9] }),
    steps: new io.FixedLenSequenceFeature([], 'int64', { defaultValue: -1 }),
    tags: new io.VarLenFeature('string'),
    rows: new io.RaggedFeature('string', { valueKey: 'tags' }),
  };

  test('are encoded as protobuf does', () => {
    expect(Buffer.from(io.encodeExample({ a: [1n] })).toString('hex')).toBe('0a0c0a0a0a016112051a030a0101');
  });

  test('a batch gives dense, sparse and ragged features', () => {
    const parse = (batch) => {
      const { id, xy, steps, tags, rows } = io.parseExample(batch, features);
      return [id, xy, steps, tags.denseShape, tags.values, rows.rowSplits];
    };
    const expected = [
      [-(2n ** 62n), 1n],
      [
        [1, 2],
        [8, 9],
      ],
      [
        [1n, 300n],
        [-1n, -1n],
      ],
      [2n, 2n],
      ['a', 'é', 'b'],
      [0n, 2n, 3n],
    ];
    expectInEveryMode(parse, [binary([first, second])], expected);
  });

  test('one example has no batch dimension, and concatenated ones merge', () => {
    const { id, xy, tags, rows } = io.parseSingleExample(Buffer.concat([first, second]), features);
    expect([id, xy, tags.indices, rows].map((each) => each.array())).toEqual([1n, [1, 2], [[0n]], ['b']]);
  });

  test('lists need not be packed', () => {
    const { a } = io.parseSingleExample(hex('0a0d 0a0b 0a0161 1206 1a04 0801 0802'), {
      a: new io.RaggedFeature('int64'),
    });
    expect(a.array()).toEqual([1n, 2n]);
  });

  test('what is missing, mistyped or damaged is refused', () => {
    const parse = (feature) => () => io.parseExample([first, second], { xy: feature });
    expectInvalid(parse(new io.FixedLenFeature([2], 'float32')), /'xy' must be present, got nothing in example 1/);
    expectInvalid(parse(new io.VarLenFeature('int64')), /must be int64, got float32/);
    expectInvalid(parse({ dtype: 'int64' }), /must be a FixedLenFeature/);
    expectDamageHandled(first, (bytes) => io.parseSingleExample(bytes, features));
  });
});
