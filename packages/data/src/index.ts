export type { Batched } from './batching.ts';
export type { ColumnSpec } from './csv/cells.ts';
export { csv, type Columns, type CsvOptions, type CsvRow } from './csv/csv.ts';
export { Dataset, type BatchOptions, type WindowOptions } from './dataset.ts';
export { listFiles, type Files } from './file-sources.ts';
export { imageFolder, type ImageFolder, type ImageFolderOptions } from './image-folder.ts';
export { textLines, type TextOptions } from './text-lines.ts';
export { tfRecords, writeTFRecords } from './tfrecords.ts';
