// All of TensorFlow.js on Tensorloom's kernels, with what tfjs-node adds to it.
import * as tfjs from '@tensorflow/tfjs';
import { fromTensorloom, toTensorloom } from './interop.ts';
import { EpochLogger } from './node/epoch-logger.ts';
import { fileSystem, routeFileUrl } from './node/file-system.ts';
import * as node from './node/index.ts';
import { useTensorloom } from './register.ts';

export * from '@tensorflow/tfjs';
export type { SavedModel } from './node/saved-model.ts';
export type { SummaryFileWriter, TensorBoardOptions } from './node/summaries.ts';
export { fromTensorloom, node, toTensorloom };

/** TensorFlow.js's `io`, with the handlers of tfjs-node. */
export const io: typeof tfjs.io & {
  fileSystem: typeof fileSystem;
  nodeHTTPRequest(path: string, requestInit?: RequestInit, weightPathPrefix?: string): tfjs.io.IOHandler;
} = {
  ...tfjs.io,
  fileSystem,
  nodeHTTPRequest: (path, requestInit, weightPathPrefix) => tfjs.io.http(path, { requestInit, weightPathPrefix }),
};

/** The release of tfjs-node that this stands in for is that of TensorFlow.js. */
export const version: typeof tfjs.version & { 'tfjs-node': string } = {
  ...tfjs.version,
  'tfjs-node': tfjs.version.tfjs,
};

interface Additions {
  io: typeof io;
  version: typeof version;
  node: typeof node;
  fromTensorloom: typeof fromTensorloom;
  toTensorloom: typeof toTensorloom;
}

/** What Node.js adds to the exports of a CommonJS module, and what would lead back to that module. */
const INTEROP_NAMES = ['default', 'module.exports', '__esModule'];

const additions: Additions = { io, version, node, fromTensorloom, toTensorloom };
const everything = {
  ...Object.fromEntries(Object.entries(tfjs).filter(([name]) => !INTEROP_NAMES.includes(name))),
  ...additions,
} as Omit<typeof tfjs, 'io' | 'version'> & Additions;

/** tfjs-node is CommonJS, so programs also import it by default. */
export default everything;

/**
 * @internal What `require` gives. Without it, this module would pass on the export of that name from TensorFlow.js. It
 * is kept out of the types, which TypeScript before 5.6 could not parse.
 */
export { everything as 'module.exports' };

if (useTensorloom()) {
  // A router that does not know a URL gives null, which its type leaves out.
  const router = routeFileUrl as (url: string | string[]) => tfjs.io.IOHandler;
  tfjs.io.registerLoadRouter(router);
  tfjs.io.registerSaveRouter(router);
  tfjs.registerCallbackConstructor(1, EpochLogger);
}
