export * from './base64.ts';
export * from './binary.ts';
export * from './csv.ts';
export * from './features.ts';
export * from './files.ts';
export * from './parse-example.ts';
export * from './serialization.ts';
export {
  decodeBmp,
  decodeGif,
  decodeImage,
  decodeJpeg,
  decodePng,
  encodeBmp,
  encodeGif,
  encodeJpeg,
  encodePng,
  extractJpegShape,
} from '../image/index.ts';
