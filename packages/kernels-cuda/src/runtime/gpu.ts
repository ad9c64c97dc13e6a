import { ENUMS, type DRIVER, type Declaration } from '../nvidia/declarations.ts';
import type { Card, Installation } from '../nvidia/installation.ts';
import type { Library } from '../nvidia/library.ts';
import { Allocator, Workspace } from './allocator.ts';
import { Buffers } from './buffers.ts';
import { DiskCache } from './disk-cache.ts';
import { FailureReports } from './failure-reports.ts';
import { KernelStore } from './kernel-store.ts';
import { RunQueue } from './run-queue.ts';
import type { Settings } from './settings.ts';
import { Timeline } from './timeline.ts';
import { Transfers } from './transfers.ts';

/** One open GPU: a context, one stream for all work, and what lives there. */
export class Gpu {
  readonly driver: Library<typeof DRIVER>;
  readonly stream: number;
  readonly timeline = new Timeline(this);
  readonly queue = new RunQueue(this);
  readonly allocator = new Allocator(this);
  readonly buffers = new Buffers(this.allocator, this.queue);
  /** The arena and the scratch memory of plans. */
  readonly workspace = new Workspace(this.allocator);
  readonly libraryWorkspace = new Workspace(this.allocator);
  /** The most workspace that a library's algorithm may ask for. */
  readonly libraryBudget: number;
  readonly kernels: KernelStore;
  readonly transfers: Transfers;
  readonly reports: FailureReports;
  graphLaunches = 0;
  fallbacks = 0;
  readonly #context: number;
  readonly #handles = new Map<Declaration, number>();

  constructor(
    readonly device: string,
    private readonly installation: Installation,
    card: Card,
    readonly settings: Settings,
  ) {
    const { driver, compiler } = installation;
    this.driver = driver;
    this.#context = driver.get('cuDevicePrimaryCtxRetain', card.handle);
    this.enter();
    this.stream = driver.get('cuStreamCreate', ENUMS.CU_STREAM_NON_BLOCKING);
    this.libraryBudget = Math.floor(Math.min(card.totalBytes, settings.memoryLimit) / 8);
    const cache = settings.cacheFolder === undefined ? undefined : new DiskCache(settings.cacheFolder);
    this.kernels = new KernelStore({
      driver,
      compiler,
      architecture: card.architecture,
      cache,
      synchronize: () => this.synchronize(),
    });
    this.transfers = new Transfers(this, this.timeline);
    this.reports = new FailureReports(this);
  }

  /** Makes this the GPU that the thread's calls go to. Another GPU or addon may have been using the thread. */
  enter(): void {
    this.driver.call('cuCtxSetCurrent', this.#context);
  }

  synchronize(): void {
    this.driver.call('cuStreamSynchronize', this.stream);
  }

  library<Declared extends Declaration>(declared: Declared): Library<Declared> {
    return this.installation.library(declared);
  }

  /** This GPU's handle of a library. */
  handle(declared: Declaration, create: () => number): number {
    if (!this.#handles.has(declared)) this.#handles.set(declared, create());
    return this.#handles.get(declared) as number;
  }

  reclaim(): void {
    this.buffers.collect(true);
    this.libraryWorkspace.drop();
    if (this.queue.isIdle) this.workspace.drop();
  }
}
