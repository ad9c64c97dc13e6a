import { attributeTo } from '@tensorloom/core';
import { ENUMS } from '../nvidia/declarations.ts';
import type { Issue } from '../program/program.ts';
import type { Gpu } from './gpu.ts';

/** Fewer launches than this cost no more than one of a graph. */
export const MIN_GRAPH_LAUNCHES = 3;
/** Making a graph costs as much as several runs, so the addresses must first have stayed the same for these. */
const STEADY_RUNS = 2;

export interface ReadyAction {
  readonly label: string;
  readonly issue: Issue;
}

export interface Binding {
  readonly slots: readonly number[];
  /** Changes whenever an address does. */
  readonly version: number;
}

export function issueAll(actions: readonly ReadyAction[], slots: readonly number[]): void {
  for (const { label, issue } of actions) {
    try {
      issue(slots);
    } catch (error) {
      throw attributeTo(label, error);
    }
  }
}

/** Actions that always run together. While their addresses stay the same, they are replayed as one CUDA graph. */
export class Segment {
  readonly actions: ReadyAction[] = [];
  #version = -1;
  #generation = -1;
  #steadyRuns = 0;
  #graph: number | undefined;

  constructor(
    private readonly gpu: Gpu,
    public capturable: boolean,
  ) {}

  issue({ slots, version }: Binding): void {
    const { gpu } = this;
    if (!this.capturable || this.actions.length < MIN_GRAPH_LAUNCHES) return issueAll(this.actions, slots);
    if (version !== this.#version || gpu.libraryWorkspace.generation !== this.#generation) this.dispose();
    if (this.#graph === undefined && this.#steadyRuns >= STEADY_RUNS) this.#capture(slots);
    if (this.#graph !== undefined) {
      gpu.graphLaunches++;
      return gpu.driver.call('cuGraphLaunch', this.#graph, gpu.stream);
    }
    issueAll(this.actions, slots);
    this.#steadyRuns++;
    this.#version = version;
    this.#generation = gpu.libraryWorkspace.generation;
  }

  /** A graph that is in flight is freed by the driver when it ends. */
  dispose(): void {
    if (this.#graph !== undefined) this.gpu.driver.call('cuGraphExecDestroy', this.#graph);
    this.#graph = undefined;
    this.#steadyRuns = 0;
  }

  /** If a library does something that a graph cannot hold, nothing has run, and the actions stay plain launches. */
  #capture(slots: readonly number[]): void {
    const { driver, stream } = this.gpu;
    const [graph, executable] = [new BigUint64Array(1), new BigUint64Array(1)];
    driver.call('cuStreamBeginCapture_v2', stream, ENUMS.CU_STREAM_CAPTURE_MODE_RELAXED);
    try {
      issueAll(this.actions, slots);
    } catch {
      this.capturable = false;
    }
    this.capturable = driver.attempt('cuStreamEndCapture', stream, graph) === 0 && this.capturable;
    this.capturable &&= driver.attempt('cuGraphInstantiateWithFlags', executable, Number(graph[0]), 0) === 0;
    if (graph[0] !== 0n) driver.call('cuGraphDestroy', Number(graph[0]));
    if (this.capturable) this.#graph = Number(executable[0]);
  }
}
