import { expect, test } from '@jest/globals';
import * as tf from 'tensorloom';
import runJob from './job.cjs';

test("the job runs under Jest's ES modules", () => expect(runJob(tf)).resolves.toBe('done'), 60_000);
