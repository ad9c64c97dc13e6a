// Single files, on whichever file system their paths name.
import { TensorloomError } from '../errors.ts';
import { checkOptions } from '../tensor/options.ts';
import { fileError } from './failures.ts';
import { fileSystemFor, operationFor, schemeOf, type FileStat } from './file-system.ts';
import { FileReader, FileWriter, ShortReadError, encodeContents, type FileContents } from './open-files.ts';
import { onPath, pathText, type FilePath } from './paths.ts';

export interface OverwriteOptions {
  /** Replace a file that is already there. Off by default. */
  readonly overwrite?: boolean;
}

const CHUNK_BYTES = 1 << 20;

export const stat = onPath('stat', (path) => operationFor(path, 'stat')(path));

/** Undefined if nothing is there. Any other failure is thrown. */
export async function statIfPresent(path: string): Promise<FileStat | undefined> {
  try {
    return await operationFor(path, 'stat')(path);
  } catch (error) {
    if (error instanceof TensorloomError && ['NotFound', 'FailedPrecondition'].includes(error.code)) return undefined;
    throw error;
  }
}

export const exists = onPath('exists', async (path) => (await statIfPresent(path)) !== undefined);

/** Opens a file to read at any offset. */
export const open = onPath('open', async (path) => new FileReader(await operationFor(path, 'openRead')(path)));

/** Opens a file to write. It is created, and truncated unless `append` is set. */
export const create = onPath('create', async (path, options?: { readonly append?: boolean }) => {
  const { append = false } = checkOptions('gfile.create', options, ['append']);
  return new FileWriter(await operationFor(path, 'openWrite')(path, append));
});

/** The bytes of a whole file. */
export const read = onPath('read', async (path): Promise<Uint8Array> => {
  const whole = await fileSystemFor(path).read?.(path);
  if (whole !== undefined) return whole;
  await using file = await open(path);
  return await file.read(0, (await stat(path)).size);
});

/** A whole file as UTF-8 text, without any byte order mark. */
export const readText = onPath('readText', async (path) => {
  const bytes = await read(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new TensorloomError('InvalidArgument', 'the file must be UTF-8 text, got other bytes. Save it as UTF-8.', {
      cause,
    });
  }
});

/** A file's bytes piece by piece, so that one of any size can be read in constant memory. */
export async function* chunks(file: FilePath): AsyncGenerator<Uint8Array> {
  if (fileSystemFor(pathText(file)).openRead === undefined) return yield await read(file);
  await using reader = await open(file);
  for (let offset = 0; ; offset += CHUNK_BYTES) {
    const bytes = await reader.read(offset, CHUNK_BYTES).catch((error: unknown) => {
      if (error instanceof ShortReadError) return error.bytes;
      throw error;
    });
    if (bytes.length > 0) yield bytes;
    if (bytes.length < CHUNK_BYTES) return;
  }
}

async function pour(pieces: Iterable<FileContents> | AsyncIterable<FileContents>, path: string): Promise<void> {
  await using file = await create(path);
  for await (const piece of pieces) await file.append(piece);
  await file.sync();
}

/** Replaces a whole file. On the built-in file systems, a failure leaves the old one as it was. */
export const write = onPath('write', async (path, contents: FileContents | AsyncIterable<FileContents>) => {
  const fileSystem = fileSystemFor(path);
  if (!(Symbol.asyncIterator in Object(contents))) {
    const bytes = encodeContents(contents as FileContents);
    return fileSystem.write === undefined ? pour([bytes], path) : fileSystem.write(path, bytes);
  }
  const pieces = contents as AsyncIterable<FileContents>;
  if (fileSystem.rename === undefined) return pour(pieces, path);
  const partial = `${path}.${crypto.randomUUID()}.partial`;
  try {
    await pour(pieces, partial);
    await fileSystem.rename(partial, path);
  } catch (error) {
    await remove(partial).catch(() => undefined);
    throw error;
  }
});

/** Deletes a file. */
export const remove = onPath('remove', (path) => operationFor(path, 'deleteFile')(path));

async function checkTarget(to: string, options: OverwriteOptions | undefined): Promise<void> {
  const { overwrite = false } = checkOptions('gfile', options, ['overwrite']);
  if (!overwrite && (await exists(to))) throw fileError('EEXIST', to);
}

/** Moves a file or a directory within one file system. */
export const rename = onPath('rename', async (from, target: FilePath, options?: OverwriteOptions) => {
  const to = pathText(target);
  if (schemeOf(to) !== schemeOf(from)) {
    const got = `'${schemeOf(from)}' and '${schemeOf(to)}'`;
    throw new TensorloomError('Unimplemented', `both paths must be on one file system, got ${got}. Use copy.`);
  }
  await checkTarget(to, options);
  await operationFor(from, 'rename')(from, to);
});

/** Copies a file, also from one file system to another. */
export const copy = onPath('copy', async (from, target: FilePath, options?: OverwriteOptions) => {
  await checkTarget(pathText(target), options);
  await write(target, (await stat(from)).size <= CHUNK_BYTES ? await read(from) : chunks(from));
});
