import { once } from 'node:events';
import { lstatSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import * as tf from 'tensorloom';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';

const { gfile } = tf.io;
const refused = (promise, code, more = {}) => expect(promise).rejects.toMatchObject({ code, ...more });
const text = (bytes) => Buffer.from(bytes).toString();

const scratch = mkdtempSync(gfile.join(tmpdir(), 'gfile test '));
afterAll(() => rmSync(scratch, { recursive: true }));

describe.each([
  ['local', scratch],
  ['file://', pathToFileURL(scratch)],
  ['ram://', 'ram://'],
])('%s', (_, base) => {
  let root;
  const at = (...names) => gfile.join(root, ...names);
  beforeEach(() => gfile.makedirs((root = gfile.join(base, crypto.randomUUID(), 'deep'))));

  test('a file is created or truncated, appended to in order, and closed', async () => {
    await gfile.write(at('é #1%.txt'), 'old and long');
    const file = await gfile.create(at('é #1%.txt'));
    await Promise.all([file.append('a'), file.append(Uint8Array.of(98)), file.flush(), file.sync(), file.close()]);
    await refused(file.append('late'), 'FailedPrecondition');
    {
      await using more = await gfile.create(at('é #1%.txt'), { append: true });
      await more.append('c');
    }
    expect(await gfile.readText(at('é #1%.txt'))).toBe('abc');
    expect(await gfile.stat(at('é #1%.txt'))).toMatchObject({ size: 3, isDirectory: false });
    expect(await gfile.listdir(root)).toEqual(['é #1%.txt']);
  });

  test('a short read is OutOfRange, with the bytes that were there', async () => {
    await gfile.write(at('a'), 'abcdef');
    await using file = await gfile.open(at('a'));
    expect(text(await file.read(1, 3))).toBe('bcd');
    await refused(file.read(4, 2 ** 40), 'OutOfRange', { bytes: Uint8Array.of(101, 102) });
    await refused(file.read(-1, 1), 'InvalidArgument');
  });

  test('text loses its byte order mark, and must be UTF-8', async () => {
    await gfile.write(at('marked'), '\uFEFFé');
    await gfile.write(at('latin'), Uint8Array.of(0xe9));
    expect(await gfile.readText(at('marked'))).toBe('é');
    await refused(gfile.readText(at('latin')), 'InvalidArgument');
  });

  test("failures have TensorFlow's codes", async () => {
    await gfile.write(at('a'), '');
    await refused(gfile.mkdir(root), 'AlreadyExists');
    await refused(gfile.makedirs(at('a')), 'AlreadyExists');
    await refused(gfile.rmdir(root), 'FailedPrecondition', {
      message: expect.stringMatching(/^gfile.rmdir: .* empty/),
    });
    await refused(gfile.read(root), 'FailedPrecondition');
    await refused(gfile.write(root, ''), 'FailedPrecondition');
    await refused(gfile.listdir(at('a')), 'FailedPrecondition');
    for (const call of [gfile.read, gfile.stat, gfile.remove, gfile.mkdir])
      await refused(call(at('no', 'such')), 'NotFound');
    await refused(gfile.rmtree(at('none')), 'NotFound', { undeletedFiles: 0, undeletedDirectories: 1 });
    expect([await gfile.exists(at('a', 'b')), await gfile.isDirectory(at('a'))]).toEqual([false, false]);
  });

  test('renaming and copying replace a file only when asked, also a large one onto itself', async () => {
    const large = new Uint32Array(5 << 20).map((_, index) => index);
    await gfile.write(at('a'), large);
    await gfile.write(at('b'), 'kept');
    for (const move of [gfile.rename, gfile.copy]) await refused(move(at('a'), at('b')), 'AlreadyExists');
    await refused(gfile.rename(root, at('inside')), 'InvalidArgument');
    await gfile.copy(at('a'), at('a'), { overwrite: true });
    await gfile.copy(at('b'), at('c'));
    await gfile.rename(at('a'), at('b'), { overwrite: true });
    expect([await gfile.listdir(root), await gfile.readText(at('c'))]).toEqual([['b', 'c'], 'kept']);
    expect(Buffer.from(large.buffer).equals(await gfile.read(at('b')))).toBe(true);
  });

  test('a tree is walked, matched and deleted', async () => {
    for (const name of ['x/1.png', 'x/2.jpg', 'y(1)/3.png', 'y(1)/z/4.png']) tf.io.writeFile(at(name), name);
    const listings = [];
    for await (const { directories, files } of gfile.walk(root)) listings.push([directories, files].join(';'));
    expect(listings).toEqual(['x,y(1);', ';1.png,2.jpg', 'z;3.png', ';4.png']);
    expect(await gfile.glob(`${root}/*/[0-9].png`)).toEqual([at('x/1.png'), at('y(1)/3.png')]);
    expect(await gfile.glob(`${root}/?(1)/z`)).toEqual([at('y(1)/z')]);
    expect(await gfile.glob(`${root}/none/*`)).toEqual([]);
    await gfile.rmtree(root);
    expect(await gfile.exists(root)).toBe(false);
  });

  test('ops read and write on every run of a trace, in order', () => {
    const roundTrip = tf.function((contents) => {
      tf.io.writeFile(at('new/file'), contents);
      return tf.io.readFile(at('new/file'));
    });
    expect(['a', 'b'].map((each) => roundTrip(tf.constant(each)).item())).toEqual(['a', 'b']);
  });
});

test('links are written through, and deleted without their targets', async () => {
  const at = (name) => gfile.join(scratch, 'links', name);
  tf.io.writeFile(at('kept/file'), 'old');
  await gfile.mkdir(at('tree'));
  for (const [target, link] of [
    ['kept', 'tree/folder'],
    ['kept/file', 'tree/file'],
    ['none', 'tree/dangling'],
    ['kept', 'top'],
  ]) {
    symlinkSync(at(target), at(link));
  }
  await gfile.write(at('tree/file'), 'new');
  expect(lstatSync(at('tree/file')).isSymbolicLink()).toBe(true);
  await gfile.rmtree(at('tree'));
  await gfile.rmtree(at('top/'));
  expect([await gfile.listdir(at('.')), await gfile.readText(at('kept/file'))]).toEqual([['kept'], 'new']);
});

test('HTTP is read-only, with or without ranges, and its errors keep a query to themselves', async () => {
  const server = createServer(({ url, headers }, response) => {
    const [start, end] = headers.range?.match(/\d+/g).map(Number) ?? [];
    if (url.startsWith('/private')) response.writeHead(403).end();
    else if (url === '/cut') response.writeHead(200, { 'content-length': 9 }).write('abc', () => response.destroy());
    else if (!['/ranges', '/plain'].includes(url)) response.writeHead(404).end();
    else if (url === '/plain' || start === undefined) response.end('abcdef');
    else if (start > 5) response.writeHead(416).end();
    else
      response
        .writeHead(206, { 'content-range': `bytes ${start}-${Math.min(end, 5)}/6` })
        .end('abcdef'.slice(start, end + 1));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const at = (name) => `http://127.0.0.1:${server.address().port}/${name}`;
  try {
    for (const url of [at('ranges'), at('plain')]) {
      await using file = await gfile.open(url);
      expect([await gfile.readText(url), text(await file.read(2, 2)), (await gfile.stat(url)).size]).toEqual([
        'abcdef',
        'cd',
        6,
      ]);
      await refused(file.read(9, 1), 'OutOfRange', { bytes: new Uint8Array(0) });
    }
    await gfile.copy(at('plain'), 'ram://copied');
    expect([await gfile.exists(at('none')), await gfile.readText('ram://copied')]).toEqual([false, 'abcdef']);
    await refused(gfile.read(at('private?token=secret')), 'PermissionDenied', {
      message: expect.not.stringContaining('secret'),
    });
    await refused(gfile.read(at('cut')), 'Unavailable');
    await refused(gfile.write(at('plain'), ''), 'Unimplemented');
    expect(() => tf.io.readFile(at('plain'))).toThrow('Use tf.io.gfile');
  } finally {
    server.close().closeAllConnections();
  }
});

test('a plugin adds a scheme, whose table is copied and may be partial', async () => {
  const denied = () => Promise.reject(new tf.TensorloomError('PermissionDenied', 'no.'));
  const plugin = {
    stat: (path) => ({ size: path.length, isDirectory: path.endsWith('top') }),
    openRead: (path) => ({ read: (offset, length) => Buffer.from(path).subarray(offset, offset + length) }),
    list: () => ['a', 'b'],
    deleteFile: denied,
    deleteDirectory: denied,
  };
  await refused(gfile.read('echo://hello'), 'Unimplemented');
  gfile.registerFileSystem('echo', plugin);
  plugin.openRead = undefined;
  expect(await gfile.readText('echo://hello')).toBe('echo://hello');
  expect(gfile.registeredSchemes()).toEqual(['echo', 'file', 'http', 'https', 'ram']);
  await refused(gfile.write('echo://hello', ''), 'Unimplemented');
  await refused(gfile.rmtree('echo://top'), 'PermissionDenied', { undeletedFiles: 2, undeletedDirectories: 1 });
  const codeOf = (...args) =>
    refused(
      Promise.resolve().then(() => gfile.registerFileSystem(...args.slice(1))),
      args[0],
    );
  await codeOf('AlreadyExists', 'echo', plugin);
  await codeOf('InvalidArgument', null, plugin);
  await codeOf('FailedPrecondition', 'empty', {});
});
