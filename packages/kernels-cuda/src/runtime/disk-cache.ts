// Keeps compiled kernels between processes. Compiling is synchronous, so this cannot go through `gfile`.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const DIGEST_BYTES = 32;
const ENTRY = /^[0-9a-f]{64}\.cubin$/;

const digestOf = (data: string | Uint8Array): Buffer => createHash('sha256').update(data).digest();

/** A folder that cannot be read or written only makes it miss. */
export class DiskCache {
  /** The folder is measured at the first write, and again each time a tenth of the limit has been added. */
  #unmeasuredBytes = Infinity;

  constructor(
    private readonly folder: string,
    private readonly limitBytes = 2 ** 30,
  ) {}

  read(key: string): Uint8Array | undefined {
    try {
      const contents = readFileSync(this.#path(key));
      // The driver is not told an image's length, so it must never see a damaged one.
      const image = contents.subarray(DIGEST_BYTES);
      if (!digestOf(image).equals(contents.subarray(0, DIGEST_BYTES))) return undefined;
      this.#touch(key);
      return Uint8Array.from(image);
    } catch {
      return undefined;
    }
  }

  write(key: string, image: Uint8Array): void {
    const draft = join(this.folder, `${digestOf(randomUUID()).toString('hex')}.cubin`);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([digestOf(image), image]));
      renameSync(draft, this.#path(key));
      this.#unmeasuredBytes += image.length;
      if (this.#unmeasuredBytes > this.limitBytes / 10) this.#evict();
    } catch {
      // The kernel is compiled again next time.
    }
  }

  #path(key: string): string {
    return join(this.folder, `${digestOf(key).toString('hex')}.cubin`);
  }

  #touch(key: string): void {
    try {
      utimesSync(this.#path(key), new Date(), new Date());
    } catch {
      // A read-only cache still serves.
    }
  }

  /** Keeps the entries that were used last. */
  #evict(): void {
    this.#unmeasuredBytes = 0;
    const entries = readdirSync(this.folder)
      .filter((name) => ENTRY.test(name))
      .map((name) => ({ path: join(this.folder, name), stats: statSync(join(this.folder, name)) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let total = 0;
    for (const { path, stats } of entries) {
      total += stats.size;
      if (total > this.limitBytes) rmSync(path, { force: true });
    }
  }
}
