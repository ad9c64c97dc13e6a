// mozjpeg as WebAssembly, which loads on first use. It is the slower encoder, and has the settings that the other lacks.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { withChannels, type Pixels } from './pixels.ts';

interface Encoder {
  encode(rgba: Uint8Array, width: number, height: number, options: object): Uint8Array;
}

declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};

const [GREY, YCBCR] = [1, 3];
const STANDARD_TABLES = 0;

let loaded: { encoder: Encoder; defaults: object } | undefined;

/** The package's own entry is asynchronous. Given an instance, its module is ready at once. */
function load(): NonNullable<typeof loaded> {
  const require = createRequire(import.meta.url);
  const code = readFileSync(require.resolve('@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm'));
  const { default: start } = require('@jsquash/jpeg/codec/enc/mozjpeg_enc.js') as { default: (module: object) => void };
  const { defaultOptions } = require('@jsquash/jpeg/meta.js') as { defaultOptions: object };
  const encoder = {
    instantiateWasm: (imports: object, receive: (instance: object) => unknown): unknown =>
      receive(new WebAssembly.Instance(new WebAssembly.Module(code), imports)),
  };
  // Starting it adds a global that nothing here needs.
  const hadImageData = 'ImageData' in globalThis;
  start(encoder);
  if (!hadImageData) Reflect.deleteProperty(globalThis, 'ImageData');
  return { encoder: encoder as unknown as Encoder, defaults: defaultOptions };
}

export interface Compression {
  readonly quality: number;
  readonly progressive: boolean;
  readonly optimize_size: boolean;
  readonly chroma_downsampling: boolean;
}

export function encodeWithMozjpeg(pixels: Pixels, settings: Compression): Buffer {
  const { encoder, defaults } = (loaded ??= load());
  const options = {
    ...defaults,
    quality: settings.quality,
    baseline: !settings.progressive,
    progressive: settings.progressive,
    optimize_coding: settings.optimize_size || settings.progressive,
    color_space: pixels.channels === 1 ? GREY : YCBCR,
    quant_table: STANDARD_TABLES,
    auto_subsample: pixels.channels === 1,
    chroma_subsample: settings.chroma_downsampling ? 2 : 1,
  };
  return Buffer.from(
    encoder.encode(withChannels(pixels, 4).samples as Uint8Array, pixels.width, pixels.height, options),
  );
}
