// Single files, on whichever file system their paths name.
import { TensorloomError } from '../errors.ts';
import { checkOptions } from '../tensor/options.ts';
import { fileError } from './failures.ts';
import { fileSystemFor, operationFor, schemeOf, type FileStat } from './file-system.ts';
import { FileReader, FileWriter, encodeContents, type FileContents } from './open-files.ts';
import { onPath, pathText, type FilePath } from './paths.ts';

export interface OverwriteOptions {
  /** Replace a file that is already there. Off by default. */
  readonly overwrite?: boolean;
}

const COPY_BYTES = 16 << 20;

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

/** Replaces a whole file. On the built-in file systems, a failure leaves the old one as it was. */
export const write = onPath('write', async (path, contents: FileContents) => {
  const [bytes, fileSystem] = [encodeContents(contents), fileSystemFor(path)];
  if (fileSystem.write !== undefined) return fileSystem.write(path, bytes);
  await using file = await create(path);
  await file.append(bytes);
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

async function pour(from: string, to: string, size: number): Promise<void> {
  await using source = await open(from);
  await using target = await create(to);
  for (let offset = 0; offset < size; offset += COPY_BYTES) {
    await target.append(await source.read(offset, Math.min(COPY_BYTES, size - offset)));
  }
  await target.sync();
}

/** Copies a file, also from one file system to another. */
export const copy = onPath('copy', async (from, target: FilePath, options?: OverwriteOptions) => {
  const to = pathText(target);
  await checkTarget(to, options);
  const { size } = await stat(from);
  if (size <= COPY_BYTES || fileSystemFor(to).rename === undefined) return write(to, await read(from));
  // Going by way of another name keeps the old file whole until the end, even if it is the source.
  const partial = `${to}.${crypto.randomUUID()}.partial`;
  try {
    await pour(from, partial, size);
    await rename(partial, to, { overwrite: true });
  } catch (error) {
    await remove(partial).catch(() => undefined);
    throw error;
  }
});
