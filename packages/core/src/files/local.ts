import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type writeFileAtomic from 'write-file-atomic';
import { fileError } from './failures.ts';
import type { FileStat, FileSystem, ReadableFile, WritableFile } from './file-system.ts';

/** Node reads at most 2 GiB in one call. */
const MAX_READ = 2 ** 30;

const atomic = (): typeof writeFileAtomic => createRequire(import.meta.url)('write-file-atomic') as never;
const localPath = (path: string): string => (/^file:\/\//i.test(path) ? fileURLToPath(path) : path);

function refuse(path: string, error: unknown): never {
  throw fileError((error as NodeJS.ErrnoException).code, path, error as Error);
}

async function at<Result>(path: string, work: (local: string) => Promise<Result>): Promise<Result> {
  try {
    return await work(localPath(path));
  } catch (error) {
    refuse(path, error);
  }
}

function atOnce<Result>(path: string, work: (local: string) => Result): Result {
  try {
    return work(localPath(path));
  } catch (error) {
    refuse(path, error);
  }
}

/** A device or a pipe must be written to, and not replaced. */
function isReplaceable(local: string): boolean {
  return fs.statSync(local, { throwIfNoEntry: false })?.isFile() ?? true;
}

async function stat(local: string): Promise<FileStat> {
  const own = await fs.promises.lstat(local);
  const target = own.isSymbolicLink() ? await fs.promises.stat(local).catch(() => own) : own;
  return { size: target.size, isDirectory: target.isDirectory(), isLink: own.isSymbolicLink(), modified: target.mtime };
}

async function readRange(handle: fs.promises.FileHandle, offset: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.min(length, Math.max((await handle.stat()).size - offset, 0)));
  let filled = 0;
  for (let got = -1; got !== 0 && filled < bytes.length; filled += got) {
    got = (await handle.read(bytes, filled, Math.min(bytes.length - filled, MAX_READ), offset + filled)).bytesRead;
  }
  return bytes.subarray(0, filled);
}

async function openRead(path: string): Promise<ReadableFile> {
  if ((await at(path, stat)).isDirectory) throw fileError('EISDIR', path);
  const handle = await at(path, (local) => fs.promises.open(local));
  return {
    read: (offset, length) => at(path, () => readRange(handle, offset, length)),
    close: () => at(path, () => handle.close()),
  };
}

async function openWrite(path: string, append: boolean): Promise<WritableFile> {
  const handle = await at(path, (local) => fs.promises.open(local, append ? 'a' : 'w'));
  return {
    append: (bytes) => at(path, () => handle.appendFile(bytes)),
    sync: () => at(path, () => handle.sync()),
    close: () => at(path, () => handle.close()),
  };
}

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

export const localFileSystem: FileSystem = {
  stat: (path) => at(path, stat),
  openRead,
  openWrite,
  read: (path) => at(path, (local) => fs.promises.readFile(local)),
  write: (path, bytes) =>
    at(path, (local) =>
      isReplaceable(local) ? atomic()(local, asBuffer(bytes)) : fs.promises.writeFile(local, bytes),
    ),
  readSync: (path) => atOnce(path, (local) => fs.readFileSync(local)),
  writeSync: (path, bytes) =>
    atOnce(path, (local) => {
      fs.mkdirSync(dirname(local), { recursive: true });
      (isReplaceable(local) ? atomic().sync : fs.writeFileSync)(local, asBuffer(bytes));
    }),
  realPath: (path) => at(path, (local) => fs.promises.realpath(local)),
  list: (path) => at(path, (local) => fs.promises.readdir(local)),
  makeDirectory: (path) => at(path, (local) => fs.promises.mkdir(local)),
  deleteFile: (path) => at(path, (local) => fs.promises.unlink(local)),
  deleteDirectory: (path) => at(path, (local) => fs.promises.rmdir(local)),
  rename: (from, to) => at(`${from}' to '${to}`, () => fs.promises.rename(localPath(from), localPath(to))),
};
