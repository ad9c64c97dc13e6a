// Imports the named package, which must export something and print nothing.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import process from 'node:process';

const script = 'if (Object.keys(await import(process.argv[1])).length === 0) throw new Error("It exports nothing.")';
const { status, stdout, stderr } = spawnSync('node', ['--input-type=module', '--eval', script, process.argv[2]]);
assert.deepEqual({ status, printed: `${stdout}${stderr}` }, { status: 0, printed: '' });
