import { addon } from '../addon.ts';
import { ENUMS } from '../nvidia/declarations.ts';
import type { Stream, Timeline } from './timeline.ts';

const PAGE_BYTES = 2 << 20;
const UPLOAD_PAGES = 4;

/** Copies between JavaScript's memory and the GPU's, through pinned pages, which the GPU reads and writes by itself. */
export class Transfers {
  readonly #pages: { readonly address: number; lastRead: number }[];
  #page = 0;
  #filled = 0;
  readonly #landing: number;
  /** Downloads have a stream of their own, so that they do not wait for later runs. */
  readonly #downloads: number;

  constructor(
    private readonly host: Stream,
    private readonly timeline: Timeline,
  ) {
    const pinned = host.driver.get('cuMemAllocHost_v2', (UPLOAD_PAGES + 2) * PAGE_BYTES);
    this.#pages = Array.from({ length: UPLOAD_PAGES }, (_, index) => ({
      address: pinned + index * PAGE_BYTES,
      lastRead: 0,
    }));
    this.#landing = pinned + UPLOAD_PAGES * PAGE_BYTES;
    this.#downloads = host.driver.get('cuStreamCreate', ENUMS.CU_STREAM_NON_BLOCKING);
  }

  /** Returns as soon as `bytes` may be changed, and waits for the GPU only when every page is full. */
  upload(bytes: Uint8Array, target: number): void {
    for (let start = 0; start < bytes.length; start += PAGE_BYTES) {
      const chunk = bytes.subarray(start, start + PAGE_BYTES);
      if (this.#filled + chunk.length > PAGE_BYTES) this.#turnPage();
      const staged = this.#pages[this.#page].address + this.#filled;
      this.#filled += Math.ceil(chunk.length / 16) * 16;
      addon().write(staged, chunk);
      this.host.driver.call('cuMemcpyHtoDAsync_v2', target + start, staged, chunk.length, this.host.stream);
    }
  }

  /** The source must be complete. One page is emptied while the next is filled. */
  download(source: number, target: Uint8Array): void {
    const { driver } = this.host;
    const pageFor = (start: number): number => this.#landing + (start % (2 * PAGE_BYTES));
    const request = (start: number): void => {
      const length = Math.min(PAGE_BYTES, target.length - start);
      if (length > 0) driver.call('cuMemcpyDtoHAsync_v2', pageFor(start), source + start, length, this.#downloads);
    };
    request(0);
    for (let start = 0; start < target.length; start += PAGE_BYTES) {
      driver.call('cuStreamSynchronize', this.#downloads);
      request(start + PAGE_BYTES);
      addon().read(pageFor(start), target.subarray(start, start + PAGE_BYTES));
    }
  }

  #turnPage(): void {
    const full = this.#pages[this.#page];
    full.lastRead = this.timeline.now();
    this.timeline.mark(full.lastRead);
    this.#page = (this.#page + 1) % UPLOAD_PAGES;
    this.#filled = 0;
    this.timeline.wait(this.#pages[this.#page].lastRead);
  }
}
