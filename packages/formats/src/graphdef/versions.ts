import { invalidArgument } from '@tensorloom/core';
import type { VersionDef } from '../proto/framework.ts';

/** The GraphDef version of TensorFlow 2.21, whose ops we have. */
const VERSION = 2474;

/** Before this version, a placeholder's empty shape meant an unknown one. */
export const SCALAR_PLACEHOLDERS_SINCE = 22;

/** The version from which TensorFlow refuses each of these ops. It still runs them in a graph that claims to be older. */
const REFUSED_SINCE: Readonly<Record<string, number>> = { RandomPoisson: 25, MatrixExponential: 27 };

export function checkVersions(versions: VersionDef | null): void {
  if (versions === null) return;
  if (versions.min_consumer > VERSION) {
    throw invalidArgument(
      `the graph must be readable at version ${VERSION}, got min_consumer ${versions.min_consumer}.`,
    );
  }
  if (versions.bad_consumers.includes(VERSION)) {
    throw invalidArgument(`the graph must be readable at version ${VERSION}, got that among its bad_consumers.`);
  }
}

/** The newest version in which TensorFlow takes all of these ops. */
export function versionsFor(ops: ReadonlySet<string>): VersionDef {
  const limits = Object.entries(REFUSED_SINCE).flatMap(([op, since]) => (ops.has(op) ? [since - 1] : []));
  return { producer: Math.min(VERSION, ...limits), min_consumer: 0, bad_consumers: [] };
}
