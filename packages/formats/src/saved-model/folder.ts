// Puts a SavedModel in a folder so that a reader finds the old one, the new one or none, and never a mixture.
import { fileSystemFor, gfile } from '@tensorloom/core';
import { SAVED_MODEL_FILES } from './read.ts';

/** What belongs to a SavedModel, and goes when it is replaced. */
const OWN = [...SAVED_MODEL_FILES, 'variables', 'assets', 'fingerprint.pb', 'keras_metadata.pb', 'debug'];

async function swap(folder: string, staged: string): Promise<void> {
  const old = staged.replace(/partial$/, 'old');
  await gfile.rename(folder, old);
  try {
    await gfile.rename(staged, folder);
  } catch (error) {
    await gfile.rename(old, folder);
    throw error;
  }
  for (const name of await gfile.listdir(old)) {
    if (!OWN.includes(name)) await gfile.rename(gfile.join(old, name), gfile.join(folder, name));
  }
  await gfile.rmtree(old);
}

/** `fill` must write `saved_model.pb` last. Files in the folder that are no part of a SavedModel stay. */
export async function replaceFolder(given: string, fill: (target: string) => Promise<void>): Promise<void> {
  const exists = await gfile.exists(given);
  const names = exists ? await gfile.listdir(given) : [];
  // With no model there yet, the last file is what makes one, and the folder itself may be in use.
  if (exists && !names.some((name) => SAVED_MODEL_FILES.includes(name))) return fill(given);
  const folder = ((exists ? await fileSystemFor(given).realPath?.(given) : undefined) ?? given).replace(/\/+$/, '');
  const staged = `${folder}.${crypto.randomUUID()}.partial`;
  try {
    await fill(staged);
    await (exists ? swap(folder, staged) : gfile.rename(staged, folder));
  } catch (error) {
    await gfile.rmtree(staged).catch(() => undefined);
    throw error;
  }
}
