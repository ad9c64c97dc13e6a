// Writes the files that record.py runs in TensorFlow.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { MODELS } from '../models.ts';

for (const { file, exportNow } of MODELS) {
  writeFileSync(new URL(`to-tensorflow/${file}`, import.meta.url), gzipSync(exportNow()));
}
