import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { PEER_ENVIRONMENT } from '../run.ts';

/** Sends a request to peers/time_ops.py, and gives its answer. */
export type Ask = <Answer>(request: object) => Promise<Answer>;

/** Keeps one Python process for the length of `body`. It is idle whenever it is not being asked. */
export async function withPeer<Result>(python: string, body: (ask: Ask) => Promise<Result>): Promise<Result> {
  const script = join(import.meta.dirname, '../../peers/time_ops.py');
  const peer = execa(python, [script], { env: PEER_ENVIRONMENT, buffer: false, stderr: 'inherit' });
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  try {
    return await body(async (request) => {
      peer.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = await Promise.race([answers.next(), peer]);
      if (!('value' in answer) || answer.done) throw new Error('Python stopped before it answered.');
      return JSON.parse(answer.value) as never;
    });
  } finally {
    peer.stdin.end();
    await peer;
  }
}
