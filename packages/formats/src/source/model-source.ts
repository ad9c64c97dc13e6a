import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  TensorloomError,
  bytesOf,
  describeValue,
  fileSystemFor,
  gfile,
  invalidArgument,
  isRecord,
  pathText,
  schemeOf,
  type FilePath,
} from '@tensorloom/core';
import { Budget } from './budget.ts';
import { damaged } from './failures.ts';
import { folderStore, memoryStore, remoteStore, type FileParts, type Store } from './stores.ts';
import { unzip } from './zip.ts';

type Bytes = ArrayBufferView | ArrayBuffer;

/** A path or URL of a file or a folder, the bytes of one file, or the contents of several by their relative paths. */
export type ModelLocation = FilePath | Bytes | Readonly<Record<string, Bytes | string>> | ModelSource;

export interface SourceOptions {
  /** The most bytes that the files may have in all, and that they may unpack to. 4 GiB by default. */
  readonly maxBytes?: number;
}

/** The name of a file that was given as bytes. */
const UNNAMED = '(bytes)';

function toBytes(contents: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(contents)) return bytesOf(contents);
  return contents instanceof ArrayBuffer ? new Uint8Array(contents) : undefined;
}

function filesIn(given: unknown, budget: Budget): Map<string, Uint8Array> {
  const entries = isRecord(given) ? Object.entries(given) : [[UNNAMED, given] as const];
  return new Map(
    entries.map(([name, contents]) => {
      const bytes = typeof contents === 'string' ? new TextEncoder().encode(contents) : toBytes(contents);
      if (bytes === undefined) {
        throw invalidArgument(
          `the source must be a path, a URL, bytes or files by name, got ${describeValue(contents)}.`,
        );
      }
      budget.spend(bytes.length, name);
      return [posix.normalize(name), bytes];
    }),
  );
}

/** The folder, and the name in it. A URL that ends with a slash has no name. */
function splitPath(path: string): [folder: string, name: string | undefined] {
  if (!/^https?:/i.test(path)) {
    const slash = path.lastIndexOf('/');
    return [path.slice(0, slash + 1) || '.', path.slice(slash + 1) || undefined];
  }
  if (!URL.canParse(path)) throw invalidArgument('the source must be a valid URL, got another.');
  const url = new URL(path);
  const slash = url.pathname.lastIndexOf('/');
  const name = decodeURIComponent(url.pathname.slice(slash + 1));
  url.pathname = url.pathname.slice(0, slash + 1);
  return [url.href, name || undefined];
}

/** The files of one model. It reads nothing outside their folder, whatever names they hold, and only so many bytes. */
export class ModelSource {
  private readonly opened = new Map<string, Promise<FileParts | undefined>>();
  private entryBytes: Promise<Uint8Array> | undefined;

  private constructor(
    private readonly store: Store,
    /** The file that was asked for, or undefined if a folder was. */
    readonly entry: string | undefined,
    readonly budget: Budget,
    /** The entry as a folder, since a URL does not say which it is. */
    private readonly asFolder?: () => ModelSource,
  ) {}

  /** Reads nothing yet. A `ModelSource` is given back as it is. */
  static async open(location: ModelLocation, { maxBytes }: SourceOptions = {}): Promise<ModelSource> {
    if (location instanceof ModelSource) return location;
    const budget = new Budget(maxBytes);
    if (typeof location !== 'string' && !(location instanceof URL)) {
      return new ModelSource(memoryStore(filesIn(location, budget)), isRecord(location) ? undefined : UNNAMED, budget);
    }
    const text = pathText(location);
    const path = /^file:\/\//i.test(text) ? fileURLToPath(text) : text;
    const [folder, name] = splitPath(path);
    if (/^https?$/.test(schemeOf(path)) || fileSystemFor(path).stat === undefined) {
      const asFolder = (): ModelSource => new ModelSource(remoteStore(path, budget), undefined, budget);
      return new ModelSource(remoteStore(folder, budget), name, budget, asFolder);
    }
    if (await gfile.isDirectory(path)) return new ModelSource(folderStore(path, budget), undefined, budget);
    return new ModelSource(folderStore(folder, budget, name), name, budget);
  }

  /** What a file is called in an error. By default, the entry or else the folder. */
  pathOf(name = this.entry ?? ''): string {
    return this.store.pathOf(name);
  }

  /** The names at the top, or in an inner folder that ends with a slash. A server lists none. */
  list(inner = ''): Promise<string[]> {
    return this.store.list(inner && this.confined(inner));
  }

  /** For files in memory: the names of all, however deep. */
  async listAll(inner = ''): Promise<string[]> {
    const below = async (name: string): Promise<string[]> => [
      ...((await this.has(name)) ? [name] : []),
      ...(await this.listAll(`${name}/`)),
    ];
    return (await Promise.all((await this.list(inner)).map((name) => below(inner + name)))).flat();
  }

  async has(name: string): Promise<boolean> {
    return (await this.find(name)) !== undefined;
  }

  /** A file to read in parts. */
  async file(name: string): Promise<FileParts> {
    const file = await this.find(name);
    if (file !== undefined) return file;
    throw new TensorloomError('NotFound', `the file must exist, got '${this.pathOf(name)}', which is missing.`);
  }

  /** A whole file, by default the entry. The bytes must not be changed. */
  async read(name = this.entry): Promise<Uint8Array> {
    if (name === undefined) throw invalidArgument(`the source must be a file, got the folder '${this.pathOf()}'.`);
    const whole = async (): Promise<Uint8Array> => {
      const file = await this.file(name);
      return file.read(0, file.size);
    };
    // The entry is read once to tell its format, and again by that format's reader.
    return name === this.entry ? (this.entryBytes ??= whole()) : whole();
  }

  async readJson(name = this.entry): Promise<unknown> {
    const bytes = await this.read(name);
    try {
      return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    } catch (cause) {
      throw damaged(
        `in '${this.pathOf(name)}', the text must be JSON in UTF-8, got ${(cause as Error).message}.`,
        cause,
      );
    }
  }

  /** The members of a zip file, by default the entry, as a folder. One that holds a single folder gives that. */
  async unzip(name = this.entry, { keepFolder = false } = {}): Promise<ModelSource> {
    const path = this.pathOf(name);
    const members = [...unzip(await this.read(name), path, this.budget)].filter(
      ([key]) => !/^__MACOSX\/|\/$/.test(key),
    );
    const top = /^[^/]+\//.exec(members[0]?.[0] ?? '')?.[0] ?? '';
    const shared = !keepFolder && members.every(([key]) => key.startsWith(top)) ? top : '';
    const files = new Map(members.map(([key, bytes]) => [key.slice(shared.length), bytes]));
    return new ModelSource(memoryStore(files, `${path}/${shared}`), undefined, this.budget);
  }

  /** The same files, as if `name` had been asked for. */
  withEntry(name: string): ModelSource {
    const source = new ModelSource(this.store, name, this.budget);
    for (const [key, file] of this.opened) source.opened.set(key, file);
    return source;
  }

  /** If the entry is a URL with no extension, the folder of that name. */
  folderInstead(): ModelSource | undefined {
    return this.entry === undefined || /\.[a-z]\w*$/i.test(this.entry) ? undefined : this.asFolder?.();
  }

  private find(given: string): Promise<FileParts | undefined> {
    const name = given === this.entry ? given : this.confined(given);
    if (!this.opened.has(name)) this.opened.set(name, this.store.open(name));
    return this.opened.get(name) as Promise<FileParts | undefined>;
  }

  /** Refuses a name that leads out of the folder. */
  confined(name: unknown): string {
    const isRelative = typeof name === 'string' && !/^\/|^[a-z][a-z0-9+.-]*:|[\\\0]/i.test(name);
    if (isRelative && !name.split('/').includes('..')) return posix.normalize(name);
    const reason = `in '${this.pathOf()}', a path must stay inside the model's folder, got ${describeValue(name)}.`;
    throw new TensorloomError('PermissionDenied', reason);
  }
}
