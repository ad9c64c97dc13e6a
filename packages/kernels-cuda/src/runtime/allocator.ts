import { TensorloomError } from '@tensorloom/core';
import { ENUMS, type DRIVER } from '../nvidia/declarations.ts';
import type { Library } from '../nvidia/library.ts';
import type { Settings } from './settings.ts';

const LEAST_BYTES = 512;

export interface Block {
  readonly address: number;
  readonly bytes: number;
}

export interface AllocatorHost {
  readonly device: string;
  readonly driver: Library<typeof DRIVER>;
  readonly settings: Pick<Settings, 'memoryLimit' | 'pooling'>;
  synchronize(): void;
  /** Frees every block that is not needed, at whatever cost. */
  reclaim(): void;
}

/** Eight sizes to each doubling, so that a block wastes at most an eighth. */
function sizeClassOf(bytes: number): number {
  const step = Math.max(LEAST_BYTES, 2 ** (Math.floor(Math.log2(bytes)) - 3));
  return Math.ceil(bytes / step) * step;
}

const formatBytes = (bytes: number): string =>
  bytes < 2 ** 20 ? `${bytes} bytes` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

/**
 * Takes memory from the driver as it is needed, and keeps what is freed. All work is on one stream, so a freed block
 * can be handed out at once: its next user runs after its last.
 */
export class Allocator {
  usedBytes = 0;
  pooledBytes = 0;
  readonly #pools = new Map<number, Block[]>();

  constructor(private readonly host: AllocatorHost) {}

  allocate(byteLength: number): Block {
    if (!this.host.settings.pooling) this.trim();
    const bytes = this.host.settings.pooling ? sizeClassOf(Math.max(byteLength, 1)) : Math.max(byteLength, 1);
    const block = this.#reuse(bytes) ?? this.#request(bytes) ?? this.#recover(bytes);
    if (block === undefined) throw this.#exhausted(byteLength);
    this.usedBytes += bytes;
    return block;
  }

  free(block: Block): void {
    this.usedBytes -= block.bytes;
    this.pooledBytes += block.bytes;
    const pool = this.#pools.get(block.bytes);
    if (pool === undefined) this.#pools.set(block.bytes, [block]);
    else pool.push(block);
  }

  /** Returns the pooled blocks to the driver. */
  trim(): void {
    if (this.pooledBytes === 0) return;
    this.host.synchronize();
    const blocks = [...this.#pools.values()].flat();
    this.#pools.clear();
    this.pooledBytes = 0;
    for (const { address } of blocks) this.host.driver.call('cuMemFree_v2', address);
  }

  #reuse(bytes: number): Block | undefined {
    const block = this.#pools.get(bytes)?.pop();
    if (block !== undefined) this.pooledBytes -= bytes;
    return block;
  }

  #request(bytes: number): Block | undefined {
    const { driver, settings } = this.host;
    if (this.usedBytes + this.pooledBytes + bytes > settings.memoryLimit) return undefined;
    // The pool may hold twice what is in use, or a gigabyte. More than that is left over from other shapes.
    if (this.pooledBytes > Math.max(2 ** 30, 2 * this.usedBytes)) this.trim();
    const address = new BigUint64Array(1);
    const status = driver.attempt('cuMemAlloc_v2', address, bytes);
    if (status === ENUMS.CUDA_ERROR_OUT_OF_MEMORY) return undefined;
    driver.check('cuMemAlloc_v2', status);
    return { address: Number(address[0]), bytes };
  }

  #recover(bytes: number): Block | undefined {
    this.trim();
    const block = this.#request(bytes);
    if (block !== undefined) return block;
    this.host.reclaim();
    const reused = this.#reuse(bytes);
    if (reused !== undefined) return reused;
    this.trim();
    return this.#request(bytes);
  }

  #exhausted(bytes: number): TensorloomError {
    const { device, settings } = this.host;
    const isCapped = this.usedBytes + sizeClassOf(Math.max(bytes, 1)) > settings.memoryLimit;
    const limit = isCapped ? ` of the ${formatBytes(settings.memoryLimit)} that TENSORLOOM_CUDA_MEMORY allows` : '';
    const [wanted, used] = [bytes, this.usedBytes].map(formatBytes);
    const reason = `${device} has no room for ${wanted}, with ${used} in use${limit}.`;
    return new TensorloomError('ResourceExhausted', `${reason} Use smaller batches, or keep fewer tensors.`);
  }
}

/** One block that every run shares, because runs follow one another. It grows to the largest request. */
export class Workspace {
  /** Changes whenever the block does, which makes stale any graph that holds its address. */
  generation = 0;
  #block: Block | undefined;

  constructor(private readonly allocator: Allocator) {}

  get bytes(): number {
    return this.#block?.bytes ?? 0;
  }

  reserve(bytes: number): number {
    if (bytes > this.bytes) {
      this.drop();
      this.#block = this.allocator.allocate(bytes);
    }
    return bytes === 0 ? 0 : (this.#block as Block).address;
  }

  drop(): void {
    if (this.#block !== undefined) this.allocator.free(this.#block);
    this.#block = undefined;
    this.generation++;
  }
}
