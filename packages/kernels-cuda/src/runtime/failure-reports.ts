import { invalidArgument, type TensorloomError } from '@tensorloom/core';
import { addon } from '../addon.ts';
import { Location, SLOTS, type Issue, type Site } from '../program/program.ts';
import { KernelDraft, SiteNumber } from '../program/kernel-draft.ts';
import type { Gpu } from './gpu.ts';
import { loadLaunches } from './launches.ts';

/** The size of the struct `Failure`. */
const REPORT_BYTES = 24;
/** How many runs that may fail can be in flight. */
export const MAX_REPORTS = 256;
/** The site of a run that stopped because an earlier one had failed. */
const INHERITED = -1;

/** Kernels note a run's first failure in one record on the GPU. The run's last act is to copy that to the host. */
export class FailureReports {
  /** The record's address. */
  readonly record: number;
  /** Pinned memory, which kernels can read too. */
  readonly #ring: number;
  readonly #control: number;
  #issued = 0;
  #inherit: Issue | undefined;

  constructor(private readonly gpu: Gpu) {
    this.record = gpu.driver.get('cuMemAlloc_v2', REPORT_BYTES);
    this.#ring = gpu.driver.get('cuMemAllocHost_v2', (MAX_REPORTS + 1) * REPORT_BYTES);
    this.#control = this.#ring + MAX_REPORTS * REPORT_BYTES;
    this.#clear();
  }

  /** Queues the end of a run, and gives the address at which its report will be. */
  close(): number {
    const report = this.#ring + (this.#issued++ % MAX_REPORTS) * REPORT_BYTES;
    this.#download(report, this.record, REPORT_BYTES);
    this.#clear();
    return report;
  }

  /** Makes the current run fail if the one with this report did, without the host having to know. */
  inherit(report: number): void {
    if (this.#inherit === undefined) {
      const draft = new KernelDraft({ literal: true, guarded: false });
      const args = [new Location(SLOTS.workspace), new SiteNumber(INHERITED)].map((each) => draft.argument(each));
      const launch = draft.finish('base.cuh', [`inheritFailure(${args.join(', ')});`], 1, 1);
      [this.#inherit] = loadLaunches({ gpu: this.gpu, defer: () => undefined }, [launch]);
    }
    this.#inherit([0, this.record, report]);
  }

  /** The error of a run that has ended, if it failed at one of its own sites. */
  read(report: number, sites: readonly Site[]): TensorloomError | undefined {
    const [site, first, second] = wordsAt(report);
    if (site === 0n || site === BigInt(INHERITED)) return undefined;
    const { label, describe } = sites[Number(site) - 1];
    return invalidArgument(describe(first, second), label);
  }

  /** Queues a copy of what steers a loop or a branch. The result reads that copy, or nothing after a failure. */
  requestControl(address: number, bytes: 1 | 4): () => number | undefined {
    this.#download(this.#control, this.record, 8);
    this.#download(this.#control + 8, address, bytes);
    return () => {
      const [site, value] = wordsAt(this.#control);
      return site === 0n ? Number(BigInt.asUintN(8 * bytes, value)) : undefined;
    };
  }

  #download(target: number, source: number, bytes: number): void {
    this.gpu.driver.call('cuMemcpyDtoHAsync_v2', target, source, bytes, this.gpu.stream);
  }

  #clear(): void {
    this.gpu.driver.call('cuMemsetD8Async', this.record, 0, REPORT_BYTES, this.gpu.stream);
  }
}

function wordsAt(address: number): BigInt64Array {
  const bytes = new Uint8Array(REPORT_BYTES);
  addon().read(address, bytes);
  return new BigInt64Array(bytes.buffer);
}
