// Serves an image classifier over HTTP.
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';
import { loadClassifier } from './classifier.ts';
import { imageServer } from './server.ts';

const USAGE = 'usage: pnpm serve:images MODEL [--labels FILE] [--range=-1,1] [--port 8080] [--host 127.0.0.1]';

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      labels: { type: 'string' },
      range: { type: 'string', default: '0,255' },
      port: { type: 'string', default: '8080' },
      host: { type: 'string', default: '127.0.0.1' },
    },
  });
  const [black, white] = values.range.split(',').map(Number);
  if (positionals.length !== 1 || !(black < white)) throw new Error(USAGE);
  const labels =
    values.labels === undefined ? [] : (await tf.io.gfile.readText(values.labels)).trimEnd().split(/\r?\n/);
  const server = imageServer(await loadClassifier(positionals[0], { labels, range: [black, white] }));
  await new Promise<void>((resolve, reject) =>
    server.on('error', reject).listen(Number(values.port), values.host, resolve),
  );
  const { port } = server.address() as AddressInfo;
  console.log(`Listening. Try: curl --data-binary @photo.jpg http://${values.host}:${port}/classify`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
