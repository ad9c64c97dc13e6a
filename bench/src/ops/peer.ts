import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { PEER_ENVIRONMENT } from '../run.ts';

/** Sends a request to a script of peers/, and gives its answer. */
export type Ask = <Answer>(request: object) => Promise<Answer>;

/** Keeps a peer's process for the length of `body`. It is idle whenever it is not being asked. */
export async function withProcess<Result>(
  [file, ...args]: readonly string[],
  body: (ask: Ask) => Promise<Result>,
): Promise<Result> {
  const peer = execa(file, args, { env: PEER_ENVIRONMENT, buffer: false, stderr: 'inherit' });
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  try {
    return await body(async (request) => {
      peer.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = await Promise.race([answers.next(), peer]);
      if (!('value' in answer) || answer.done) throw new Error('the peer stopped before it answered.');
      return JSON.parse(answer.value) as never;
    });
  } finally {
    peer.stdin.end();
    await peer;
  }
}

export function withPeer<Result>(python: string, body: (ask: Ask) => Promise<Result>): Promise<Result> {
  return withProcess([python, join(import.meta.dirname, '../../peers/time_ops.py')], body);
}
