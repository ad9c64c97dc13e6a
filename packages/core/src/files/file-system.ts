import { TensorloomError, invalidArgument } from '../errors.ts';
import { describeValue } from '../tensor/elements.ts';

export type Awaitable<Value> = Value | Promise<Value>;

export interface FileStat {
  readonly size: number;
  readonly isDirectory: boolean;
  /** The path is a symbolic link, and the rest describes what it points at. */
  readonly isLink?: boolean;
  readonly modified?: Date;
}

export interface ReadableFile {
  /** Gives fewer bytes than `length` only at the end of the file. */
  read(offset: number, length: number): Awaitable<Uint8Array>;
  close?(): Awaitable<void>;
}

export interface WritableFile {
  append(bytes: Uint8Array): Awaitable<void>;
  /** Hands what was appended to the system. */
  flush?(): Awaitable<void>;
  /** Makes what was appended durable. */
  sync?(): Awaitable<void>;
  close?(): Awaitable<void>;
}

/**
 * What a plugin gives for one URI scheme. Each method gets whole paths, scheme included, and throws a
 * `TensorloomError`. Any may be left out: a file system may be read-only or write-only.
 */
export interface FileSystem {
  stat?(path: string): Awaitable<FileStat>;
  openRead?(path: string): Awaitable<ReadableFile>;
  /** Creates the file, and truncates it unless `append`. */
  openWrite?(path: string, append: boolean): Awaitable<WritableFile>;
  /** A faster way than `stat` and `openRead` to a whole file. It may stop once it has more than `maxBytes`. */
  read?(path: string, maxBytes?: number): Awaitable<Uint8Array>;
  /** The path with its links followed, for a file system that has links. */
  realPath?(path: string): Awaitable<string>;
  /** Replaces a whole file, all at once or not at all. */
  write?(path: string, bytes: Uint8Array): Awaitable<void>;
  /** What the op ReadFile needs, since an op cannot wait for a promise. */
  readSync?(path: string): Uint8Array;
  /** What the op WriteFile needs. It makes any missing directories. */
  writeSync?(path: string, bytes: Uint8Array): void;
  /** The names in a directory. */
  list?(path: string): Awaitable<string[]>;
  makeDirectory?(path: string): Awaitable<void>;
  deleteFile?(path: string): Awaitable<void>;
  /** Refuses one that is not empty. */
  deleteDirectory?(path: string): Awaitable<void>;
  /** Replaces a file that is at `to`. */
  rename?(from: string, to: string): Awaitable<void>;
}

const OPERATIONS = [
  ...['stat', 'openRead', 'openWrite', 'read', 'write', 'readSync', 'writeSync'],
  ...['list', 'makeDirectory', 'deleteFile', 'deleteDirectory', 'rename', 'realPath'],
] as readonly (keyof FileSystem)[];

const registry = new Map<string, FileSystem>();

/** Adds a file system for paths like `scheme://…`. Its methods are copied now. */
export function registerFileSystem(scheme: string, fileSystem: FileSystem): void {
  const op = 'registerFileSystem';
  if (typeof scheme !== 'string' || !/^[a-z][a-z0-9+.-]*$/.test(scheme)) {
    throw invalidArgument(`the scheme must be a lower-case name such as 's3', got ${describeValue(scheme)}.`, op);
  }
  if (registry.has(scheme))
    throw new TensorloomError('AlreadyExists', `the scheme must be new, got '${scheme}'.`, { op });
  const given = Object(fileSystem) as Record<string, unknown>;
  const present = OPERATIONS.filter((name) => given[name] !== undefined);
  if (present.length === 0 || present.some((name) => typeof given[name] !== 'function')) {
    const reason = `a file system must have functions among [${OPERATIONS.join(', ')}], got ${describeValue(fileSystem)}.`;
    throw new TensorloomError('FailedPrecondition', reason, { op });
  }
  const methods = present.map((name) => [name, (given[name] as () => unknown).bind(fileSystem)]);
  registry.set(scheme, Object.fromEntries(methods) as FileSystem);
}

export function registeredSchemes(): string[] {
  return [...registry.keys()].sort();
}

/** A path with no scheme is local. */
export function schemeOf(path: string): string {
  return /^([a-z][a-z0-9+.-]*):\/\//i.exec(path)?.[1].toLowerCase() ?? 'file';
}

export function fileSystemFor(path: string): FileSystem {
  const fileSystem = registry.get(schemeOf(path));
  if (fileSystem !== undefined) return fileSystem;
  const reason = `the scheme must be one of [${registeredSchemes().join(', ')}], got '${schemeOf(path)}'.`;
  throw new TensorloomError('Unimplemented', `${reason} Add it with registerFileSystem.`);
}

/** One method of the file system that a path is on. */
export function operationFor<Name extends keyof FileSystem>(path: string, name: Name): NonNullable<FileSystem[Name]> {
  const operation = fileSystemFor(path)[name];
  if (operation !== undefined) return operation;
  const remedy = name.endsWith('Sync') ? ' Use tf.io.gfile, which can wait.' : '';
  throw new TensorloomError('Unimplemented', `the file system must offer ${name}, got '${schemeOf(path)}'.${remedy}`);
}
