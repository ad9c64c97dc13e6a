import { createServer, type IncomingMessage, type Server } from 'node:http';
import { buffer } from 'node:stream/consumers';
import * as tf from 'tensorloom';
import type { Classify } from './classifier.ts';

export const MAX_UPLOAD_BYTES = 10 * 2 ** 20;

type Answer = readonly [status: number, body: object];

/** The body itself, or the first file of a form. */
async function uploadOf(request: IncomingMessage): Promise<Uint8Array | undefined> {
  const [body, type = ''] = [await buffer(request), request.headers['content-type']];
  if (!type.startsWith('multipart/form-data')) return body;
  const parsing = new Response(body, { headers: { 'content-type': type } }).formData();
  const form = await parsing.catch(() => new FormData());
  const file = [...form.values()].find((value) => typeof value !== 'string');
  return file && new Uint8Array(await file.arrayBuffer());
}

async function answer(request: IncomingMessage, classify: Classify, signal: AbortSignal): Promise<Answer> {
  if (request.method !== 'POST' || request.url !== '/classify') return [404, { error: 'POST an image to /classify.' }];
  const length = Number(request.headers['content-length']);
  if (Number.isNaN(length)) return [411, { error: 'The request must state its length.' }];
  if (length > MAX_UPLOAD_BYTES) return [413, { error: `An image may have ${MAX_UPLOAD_BYTES} bytes.` }];
  try {
    const file = await uploadOf(request);
    if (file === undefined) return [400, { error: 'The form must hold a file.' }];
    return [200, { predictions: await classify(file, signal) }];
  } catch (error) {
    if (error instanceof tf.TensorloomError && ['InvalidArgument', 'ResourceExhausted'].includes(error.code)) {
      return [400, { error: error.message }];
    }
    if (!signal.aborted) console.error(error);
    return [500, { error: 'The image could not be classified.' }];
  }
}

export function imageServer(classify: Classify): Server {
  return createServer(async (request, response) => {
    // A client that hangs up takes its request out of the queue.
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const [status, body] = await answer(request, classify, gone.signal);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}
