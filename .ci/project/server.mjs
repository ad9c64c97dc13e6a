// A server that runs the job for a request, and sends itself one.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import * as tf from 'tensorloom';
import runJob from './job.cjs';

const server = createServer(async (_, response) => response.end(await runJob(tf)));

server.listen(0, '127.0.0.1', async () => {
  const response = await globalThis.fetch(`http://127.0.0.1:${server.address().port}/`);
  assert.equal(await response.text(), 'done');
  server.close();
});
