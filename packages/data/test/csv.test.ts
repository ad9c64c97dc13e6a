import { gzipSync } from 'node:zlib';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const COLUMNS = { town: 'string', unit_price: 'float64', count: 'int32' };
const ROWS = [
  { town: 'Köln', unit_price: 1234.5, count: 2 },
  { town: 'a, "b"', unit_price: -0.25, count: 1000 },
];
const CLEAN = 'town,unit_price,count\nKöln,1234.5,2\n"a, ""b""",-0.25,1000\n';

async function read(contents, columns = COLUMNS, options = {}, name = 'ram://table.csv') {
  await tf.io.gfile.write(name, contents);
  return tf.data.csv(name, columns, options).toArray();
}

test.each([
  ['clean', CLEAN],
  ['with a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with CR, and none at the end', CLEAN.trim().replaceAll('\n', '\r')],
  ['with semicolons and decimal commas', 'town;unit_price;count\nKöln;1.234,5;2\n"a, ""b""";−0,25;1.000\n'],
  ['with tabs and grouped digits', 'town\tunit_price\tcount\nKöln\t1,234.5\t2.0\na, "b"\t-.25\t1,000\n'],
  ['with a title and blank rows', `Sales, by town\n\n,,\n${CLEAN.replace('2\n', '2\n\n , ,\n')}\n`],
  [
    'with other spellings, order and columns',
    'Note,COUNT, Unit Price ,Town,\nx,2, 1234.5 , "Köln",\n,"1000",-2.5e-1,"a, ""b""",\n',
  ],
])('a file %s gives the same rows', async (_, text) => expect(await read(text)).toEqual(ROWS));

test('options give the encoding, the order of columns, and what is missing', async () => {
  expect(await read(Buffer.from(CLEAN, 'latin1'), COLUMNS, { encoding: 'windows-1252' })).toEqual(ROWS);
  expect(await read(gzipSync(CLEAN), COLUMNS, {}, 'ram://table.csv.gz')).toEqual(ROWS);
  expect(await read('1,5;2\n', ['a', 'b'], { header: false })).toEqual([{ a: 1.5, b: 2 }]);
  expect(await read('a;b\n1.234;1\n', ['a'], { decimal: ',' })).toEqual([{ a: 1234 }]);
  const columns = { id: { dtype: 'int64', default: -1n }, ok: 'bool' };
  expect(await read('id,ok\n9007199254740993,TRUE\nNA,no\n,1\n', columns, { missing: ['NA'] })).toEqual([
    { id: 9007199254740993n, ok: true },
    { id: -1n, ok: false },
    { id: -1n, ok: true },
  ]);
});

test.each([
  ['a,b\n1,2\n\n3,\n', /must have a value, got '' in column 'b', row 4 of/],
  ['a,b\n1,NaN\n', /must be a number.*got 'NaN' in column 'b', row 2/],
  ['a,b\n12%,1\n', /got '12%' in column 'a', row 2/],
  ['a,b\n1,1.5\n', /must fit int32, got '1.5' in column 'b'/],
  ['a,b\n1e39,1\n', /must fit float32/],
  ['a;b\n1.234;1\n', /one reading, got '1.234' in column 'a', row 2 .* Pass decimal/],
  ['a;b\n1,5;1\n2.5;1\n', /with ',' as its decimal mark, got '2.5' in column 'a', row 3/],
  ['a,b\n1,5,2\n', /must have 2 cells, got 3 in row 2/],
  ['a,b\n1\n', /must have 2 cells, got 1 in row 2/],
  ['a,b\n1,2\n"3,4\n5,6\n', /a quote must be closed.* row 3/],
  ['a,c\n1,2\n', /must name 'b' once, got \[a, c\] in row 1/],
  ['a,b,b\n1,2,3\n', /must name 'b' once/],
  ['1,2\n', /pass header: false/],
  ['', /must name 'a' once, got no rows/],
  [Buffer.from('a,b\né,1', 'latin1'), /must be utf-8 text/],
])('%j is refused, with its cause', async (text, message) => {
  await expect(read(text, { a: 'float32', b: 'int32' })).rejects.toMatchObject({
    code: 'InvalidArgument',
    message: expect.stringMatching(message),
  });
});

test('a large file is read across its chunks, and batches in its dtypes', async () => {
  const count = 150_000;
  const lines = Array.from({ length: count }, (_, index) => `${index},"é\r\n${index}"\r\n`);
  await tf.io.gfile.write('ram://large.csv', `n,text\r\n${lines.join('')}`);
  const rows = tf.data.csv('ram://large.csv', { n: 'int32', text: 'string' });
  const read = await rows.toArray();
  expect([read.length, read.every(({ n, text }, index) => n === index && text === `é\n${n}`)]).toEqual([count, true]);
  const [{ n, text }] = await rows.batch(2).take(1).toArray();
  expect([n.dtype, text.dtype]).toEqual(['int32', 'string']);
});

test('short decimals read exactly as JavaScript reads them', async () => {
  const cells = ['0.1', '-0', '5.', '-.5', '123456789.012345', '0.00000000000001', '9007199254740993', '1.1e-3', '+2'];
  await tf.io.gfile.write('ram://exact.csv', ['x,y', ...cells.map((cell) => `${cell},0`)].join('\n'));
  const rows = await tf.data.csv('ram://exact.csv', { x: 'float64' }).toArray();
  expect(rows.map(({ x }) => x)).toEqual(cells.map(Number));
});
