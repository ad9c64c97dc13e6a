import { posix } from 'node:path';
import { fileError } from './failures.ts';
import type { FileStat, FileSystem, ReadableFile, WritableFile } from './file-system.ts';

class MemoryFile {
  modified = new Date();
  private chunks: Uint8Array[] = [];

  get bytes(): Uint8Array {
    if (this.chunks.length !== 1) this.chunks = [Buffer.concat(this.chunks)];
    return this.chunks[0];
  }

  append(bytes: Uint8Array): void {
    this.chunks.push(new Uint8Array(bytes));
    this.modified = new Date();
  }
}

class Directory extends Map<string, Directory | MemoryFile> {}

const namesIn = (path: string): string[] =>
  posix
    .normalize(`/${path.slice(path.indexOf('://') + 3)}`)
    .split('/')
    .filter(Boolean);

/** Files that live as long as the thread. */
export class InMemoryFileSystem implements FileSystem {
  private readonly root = new Directory();

  stat(path: string): FileStat {
    const entry = this.find(path);
    if (entry instanceof Directory) return { size: 0, isDirectory: true };
    return { size: entry.bytes.length, isDirectory: false, modified: entry.modified };
  }

  openRead(path: string): ReadableFile {
    const file = this.file(path);
    return { read: (offset, length) => new Uint8Array(file.bytes.subarray(offset, offset + length)) };
  }

  openWrite(path: string, append: boolean): WritableFile {
    const [parent, name] = this.placeOf(path);
    const earlier = parent.has(name) ? this.file(path) : undefined;
    const file = append && earlier !== undefined ? earlier : new MemoryFile();
    parent.set(name, file);
    return { append: (bytes) => file.append(bytes) };
  }

  write(path: string, bytes: Uint8Array): void {
    void this.openWrite(path, false).append(bytes);
  }

  readSync(path: string): Uint8Array {
    return new Uint8Array(this.file(path).bytes);
  }

  writeSync(path: string, bytes: Uint8Array): void {
    this.placeOf(path, { makeMissing: true });
    this.write(path, bytes);
  }

  list(path: string): string[] {
    return [...this.directory(path).keys()];
  }

  makeDirectory(path: string): void {
    const [parent, name] = this.placeOf(path);
    if (parent.has(name)) throw fileError('EEXIST', path);
    parent.set(name, new Directory());
  }

  deleteFile(path: string): void {
    this.file(path);
    this.unlink(path);
  }

  deleteDirectory(path: string): void {
    if (this.directory(path).size > 0) throw fileError('ENOTEMPTY', path);
    this.unlink(path);
  }

  rename(from: string, to: string): void {
    const [entry, [parent, name]] = [this.find(from), this.placeOf(to)];
    if (parent.get(name) === entry) return;
    if (namesIn(from).every((part, index) => part === namesIn(to)[index])) throw fileError('EINVAL', to);
    if (parent.has(name) && entry instanceof Directory) this.deleteDirectory(to);
    else if (parent.has(name)) this.deleteFile(to);
    this.unlink(from);
    parent.set(name, entry);
  }

  private unlink(path: string): void {
    const [parent, name] = this.placeOf(path);
    parent.delete(name);
  }

  /** The directory that a path is in, and its name there. The root has a parent of its own. */
  private placeOf(path: string, { makeMissing = false } = {}): [Directory, string] {
    const names = ['', ...namesIn(path)];
    let parent = new Directory([['', this.root]]);
    for (const name of names.slice(0, -1)) {
      if (makeMissing && !parent.has(name)) parent.set(name, new Directory());
      const next = parent.get(name);
      if (!(next instanceof Directory)) throw fileError(next === undefined ? 'ENOENT' : 'ENOTDIR', path);
      parent = next;
    }
    return [parent, names[names.length - 1]];
  }

  private find(path: string): Directory | MemoryFile {
    const [parent, name] = this.placeOf(path);
    const entry = parent.get(name);
    if (entry === undefined) throw fileError('ENOENT', path);
    return entry;
  }

  private file(path: string): MemoryFile {
    const entry = this.find(path);
    if (entry instanceof Directory) throw fileError('EISDIR', path);
    return entry;
  }

  private directory(path: string): Directory {
    const entry = this.find(path);
    if (entry instanceof MemoryFile) throw fileError('ENOTDIR', path);
    return entry;
  }
}
