// Runs on the built packages, in a process that may be killed.
import process from 'node:process';
import { writeFileSync } from 'node:fs';
import * as tf from '../../tensorloom/dist/index.js';
import { train } from './resumable.js';

const folder = process.argv[2];
writeFileSync(`${folder}/result.json`, JSON.stringify(await train(tf, { folder })));
