// Sets up a project for each engine that can run a TensorFlow.js program.
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as tf from 'tensorloom';

export const ROOT = join(import.meta.dirname, '../../..');
export const FOLDER = join(ROOT, '.cache/tfjs');

const PEERS = join(ROOT, 'bench/peers');
const FACE_API = 'node_modules/@vladmandic/face-api';
const STAND_IN = join(FOLDER, 'stand-in');

export type Engine = 'tensorloom' | 'tensorflow' | 'wasm' | 'cpu';

export interface Schedule {
  /** Chooses programs by name. */
  readonly pattern: string;
  readonly warmUps: number;
  /** After its warm-ups, a program runs at least this often, and for this long. */
  readonly runs: number;
  readonly seconds: number;
}

interface Photo {
  readonly path: string;
  readonly shape: readonly number[];
}

export interface Job extends Schedule {
  readonly backend: Engine;
  /** The program requires tfjs-node, and chooses no backend. */
  readonly standsForNode: boolean;
  readonly project: string;
  readonly photo: Photo;
  readonly report: string;
}

export type Outcome = { readonly answers: number[][]; readonly times: number[] } | { readonly error: string };

/** Lays out the built package as npm does under an alias, with face-api beside it so that it finds that one. */
function installStandIn(): void {
  const built = join(ROOT, 'packages/tfjs-backend');
  rmSync(STAND_IN, { recursive: true, force: true });
  mkdirSync(join(STAND_IN, 'node_modules'), { recursive: true });
  for (const name of ['package.json', 'dist']) {
    cpSync(join(built, name), join(STAND_IN, 'node_modules/@tensorflow/tfjs-node', name), { recursive: true });
  }
  symlinkSync(join(built, 'node_modules/@tensorloom'), join(STAND_IN, 'node_modules/@tensorloom'));
  cpSync(join(FOLDER, FACE_API), join(STAND_IN, FACE_API), { recursive: true });
}

/** One of face-api's samples, decoded once, since not every engine has a decoder. */
function decodePhoto(): Photo {
  const file = readFileSync(join(FOLDER, FACE_API, 'demo/sample1.jpg'));
  const pixels = tf.image.decodeJpeg(tf.constant(file, { dtype: 'string' }), { channels: 3 });
  const path = join(FOLDER, 'photo.rgb');
  writeFileSync(path, pixels.bytes());
  return { path, shape: pixels.shape };
}

export type RunPrograms = (engine: Engine, schedule: Schedule, node?: string) => Promise<Record<string, Outcome>>;

/** Installs what is missing. With `native`, that includes tfjs-node. */
export async function prepareEngines({ native }: { native: boolean }): Promise<RunPrograms> {
  await execa(join(PEERS, 'install-tfjs.sh'), [FOLDER, ...(native ? ['--native'] : [])], { stdio: ['ignore', 2, 2] });
  installStandIn();
  const photo = decodePhoto();
  return async (backend, schedule, node = process.execPath) => {
    const report = join(FOLDER, `${backend}.json`);
    const project = backend === 'tensorloom' ? STAND_IN : FOLDER;
    const standsForNode = backend === 'tensorloom' || backend === 'tensorflow';
    const job: Job = { ...schedule, backend, standsForNode, project, photo, report };
    // conda-forge's libtensorflow needs a newer libstdc++ than the one that Node may load.
    const env = backend === 'tensorflow' ? { LD_PRELOAD: join(FOLDER, 'libtensorflow/lib/libstdc++.so.6') } : {};
    await execa(node, [join(PEERS, 'tfjs-programs.js'), JSON.stringify(job)], { env });
    return JSON.parse(readFileSync(report, 'utf8'));
  };
}
