// Checks that face-api and nsfwjs answer on @tensorloom/tfjs-backend as they do on TensorFlow.js's CPU backend.
//
// usage: pnpm test:tfjs-libraries [PATTERN]
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { pathsForNode } from '../../../packages/ci/src/release/projects.ts';
import { FOLDER, ROOT, prepareEngines, type Outcome } from './engines.ts';

const NODE_MAJORS = [20, 24];
/** Each number of an answer is a probability, or of that size. */
const TOLERANCE = 1e-4;
/** Enough that the last ones are fused. */
const RUNS = 4;

const pattern = `^(?=face-api|nsfwjs).*(?:${process.argv[2] ?? ''})`;
const run = await prepareEngines({ native: false });

/** The CPU backend takes minutes, so its answers are kept. */
async function expectedOutcomes(names: readonly string[]): Promise<Record<string, Outcome>> {
  const path = join(FOLDER, 'expected.json');
  const kept: Record<string, Outcome> = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  for (const name of names.filter((each) => !(kept[each] && 'answers' in kept[each]))) {
    Object.assign(kept, await run('cpu', { pattern: `^${name}$`, warmUps: 0, runs: 1, seconds: 0 }));
    writeFileSync(path, JSON.stringify(kept));
  }
  return kept;
}

function answersOf(outcome: Outcome): number[][] {
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.answers;
}

function largestDifference(answer: readonly number[], expected: readonly number[]): number {
  if (answer.length !== expected.length || answer.length === 0) return Infinity;
  return Math.max(...answer.map((value, index) => Math.abs(value - expected[index])));
}

for (const major of NODE_MAJORS) {
  const [folder = ''] = await pathsForNode(ROOT, major);
  const node = join(folder, 'node');
  const { stdout: version } = await execa(node, ['--version']);
  const outcomes = await run('tensorloom', { pattern, warmUps: 0, runs: RUNS, seconds: 0 }, node);
  const expected = await expectedOutcomes(Object.keys(outcomes));
  for (const [name, outcome] of Object.entries(outcomes)) {
    const [wanted] = answersOf(expected[name]);
    const difference = Math.max(...answersOf(outcome).map((answer) => largestDifference(answer, wanted)));
    const passed = difference <= TOLERANCE;
    if (!passed) process.exitCode = 1;
    const detail = `${wanted.length} numbers, within ${difference.toExponential(1)}`;
    console.log(`${passed ? 'passed' : 'FAILED'}  ${name}, on Node ${version} (${detail})`);
  }
}
