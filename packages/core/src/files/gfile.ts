// Files over URI schemes. Every reader and writer of users' files goes through these.
import { registerFileSystem } from './file-system.ts';
import { httpFileSystem } from './http.ts';
import { InMemoryFileSystem } from './in-memory.ts';
import { localFileSystem } from './local.ts';

registerFileSystem('file', localFileSystem);
registerFileSystem('ram', new InMemoryFileSystem());
registerFileSystem('http', httpFileSystem);
registerFileSystem('https', httpFileSystem);

export * from './directories.ts';
export { registerFileSystem, registeredSchemes } from './file-system.ts';
export { chunks, copy, create, exists, open, read, readText, remove, rename, stat, write } from './files.ts';
export { ShortReadError } from './open-files.ts';
export { dirname, join } from './paths.ts';
