// The Rust image codecs free their memory only in finalizers, which never run in a loop that does not yield. So they
// run on a thread of their own, which starts on first use and yields after each call, while the caller blocks.
import { createRequire } from 'node:module';
import { MessageChannel, Worker, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Transformer } from '@napi-rs/image';

export type Conversion = 'rawPixelsSync' | 'jpegSync' | 'pngSync' | 'bmpSync';

const SERVER = `
  const { port, answered, library } = require('node:worker_threads').workerData;
  port.on('message', ({ file, conversion, args }) => {
    try {
      const { Transformer } = require(library);
      const bytes = new Uint8Array(new Transformer(file)[conversion](...args));
      port.postMessage({ bytes }, [bytes.buffer]);
    } catch (error) {
      port.postMessage({ failure: error.message });
    }
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
`;

let connection: { readonly port: MessagePort; readonly answered: Int32Array } | undefined;

function connect(): NonNullable<typeof connection> {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const library = createRequire(import.meta.url).resolve('@napi-rs/image');
  const workerData = { port: port2, answered, library };
  new Worker(SERVER, { eval: true, execArgv: [], workerData, transferList: [port2] }).unref();
  return { port: port1, answered };
}

/** Reads an image file, and gives it in another form. */
export function convert<Name extends Conversion>(
  file: Uint8Array,
  conversion: Name,
  ...args: Parameters<Transformer[Name]>
): Buffer {
  const { port, answered } = (connection ??= connect());
  const own = new Uint8Array(file);
  Atomics.store(answered, 0, 0);
  port.postMessage({ file: own, conversion, args }, [own.buffer]);
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  const { bytes, failure } = receiveMessageOnPort(port)?.message as { bytes?: Uint8Array; failure?: string };
  if (bytes === undefined) throw new Error(failure);
  return Buffer.from(bytes.buffer);
}
