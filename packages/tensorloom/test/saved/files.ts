// The files that TensorFlow wrote or read, by their paths, and its results.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ModelSource } from '@tensorloom/formats';
import { expect, onTestFinished } from 'vitest';

const archive = await (await ModelSource.open(join(import.meta.dirname, 'recorded.zip'))).unzip();

export const results = await archive.readJson('results.json');

/** A copy of the files under a folder of the archive, by their paths within it. */
export async function recorded(folder) {
  const read = async (name) => [name.slice(folder.length + 1), (await archive.read(name)).slice()];
  return Object.fromEntries(await Promise.all((await archive.listAll(`${folder}/`)).map(read)));
}

/** A folder of these files, which goes when the test ends. */
export function folderOf(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'tensorloom-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), contents);
  }
  return root;
}

const deeply = (values, change) =>
  Array.isArray(values) ? values.map((each) => deeply(each, change)) : change(values);

/** Recorded int64 values are text. */
export function expectValues(tensors, expected) {
  const got = Object.entries(tensors).map(([name, tensor]) => [
    name,
    deeply(tensor.array(), (value) => (typeof value === 'bigint' ? String(value) : value)),
  ]);
  const near = (value) => (typeof value === 'number' ? expect.closeTo(value, 5) : value);
  const wanted = Object.entries(expected).map(([name, values]) => [name, deeply(values, near)]);
  expect(Object.fromEntries(got)).toEqual(Object.fromEntries(wanted));
}

/** Expects a rejection with this code, whose message has each of the parts. */
export async function expectRefusal(promise, code, ...parts) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  expect(error).toMatchObject({ code });
  for (const part of parts) expect(error.message).toContain(part);
}
