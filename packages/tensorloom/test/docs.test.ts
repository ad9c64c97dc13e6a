// Runs the examples of each page as one program, in which a later example sees the names of the earlier ones.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from 'tensorloom';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../../..');
const AsyncFunction = (async () => undefined).constructor;

/** An expression on a line of its own, followed by a comment that is nothing but a value. */
const STATED_VALUE =
  /^ *(?!const |let |using |return )([\w([][^\n]*); \/\/ (\[[-\w\s.,'/:[\]]*\]|-?[\d.]+n?|'[^'\n]*'|true|false)$/gm;

function examplesOf(page) {
  const blocks = readFileSync(join(ROOT, page), 'utf8').matchAll(/^```ts\n([^]*?)^```/gm);
  return [...blocks].map(([, code]) => code.replace(/^import .*\n/gm, '').replace(STATED_VALUE, 'check($1, $2);'));
}

const pages = readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name));

test.each(['README.md', ...pages].filter((page) => page.endsWith('.md') && examplesOf(page).length > 0))(
  'the examples of %s run, and give the values that they state',
  async (page) => {
    const program = examplesOf(page).reduceRight((later, example) => `{\n${example}\n${later}}`, '');
    const { outputText } = ts.transpileModule(program, { compilerOptions: { target: ts.ScriptTarget.ES2022 } });
    const check = (actual, stated) => expect(actual).toEqual(stated);
    await expect(AsyncFunction('tf', 'check', outputText)(tf, check)).resolves.toBeUndefined();
  },
);
