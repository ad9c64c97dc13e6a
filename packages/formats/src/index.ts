export type { ProtoFormat } from './proto/message.ts';
export * from './graphdef/export/export.ts';
export * from './graphdef/import/import.ts';
export * from './records/compression.ts';
export * from './records/tfrecord.ts';
export { blameFile, damaged, inFile } from './source/failures.ts';
export * from './source/model-source.ts';
export { isZip, zip } from './source/zip.ts';
export * from './tfjs/weights.ts';
