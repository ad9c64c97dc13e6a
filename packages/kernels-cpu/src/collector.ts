import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

type Collector = (options?: { type: 'minor' }) => void;

const MINOR = { type: 'minor' } as const;

let collector: Collector | undefined;

function collectorOfNewContext(): Collector | undefined {
  return runInNewContext('globalThis.gc') as Collector | undefined;
}

/** V8 gives its collector only to contexts made while a flag is set, so the flag is set for one private context. */
function obtainCollector(): Collector {
  let found = collectorOfNewContext();
  // The flag belongs to the process, and another thread that is doing the same may clear it too early.
  while (found === undefined) {
    setFlagsFromString('--expose-gc');
    found = collectorOfNewContext();
    setFlagsFromString('--no-expose-gc');
  }
  return found;
}

export function collectGarbage(full: boolean): void {
  collector ??= obtainCollector();
  if (full) collector();
  else collector(MINOR);
}
