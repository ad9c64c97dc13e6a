export type { ProtoFormat } from './proto/message.ts';
export * from './graphdef/export/export.ts';
export * from './graphdef/import/import.ts';
export * from './records/compression.ts';
export * from './records/tfrecord.ts';
