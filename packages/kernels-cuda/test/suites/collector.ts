// Registers a GPU:0 that runs on the CPU, and writes down the kernels that a real one would compile.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { registerBackend } from '@tensorloom/core';
import { cpuBackend } from '@tensorloom/kernels-cpu';
import { ELEMENTWISE_TUNING, elementwisePlan } from '../../src/loops/elementwise-plan.ts';
import { actionsOf } from '../../src/program/program.ts';
import { translate } from '../../src/program/translate.ts';
import { EXTRAS } from '../../src/runtime/backend.ts';

const file = join(process.env.COLLECT_KERNELS_IN, String(process.pid));
const seen = new Set();

function record(plan, tuning) {
  const launches = actionsOf(translate(plan, tuning).steps.flat()).flatMap((action) => action.fallback ?? action);
  for (const { code } of launches) {
    if (!seen.has(code.name)) appendFileSync(file, `${JSON.stringify(code)}\n`);
    seen.add(code.name);
  }
}

const backend = cpuBackend.createLogical('GPU:0');
const [compile, compileElementwise] = [backend.compile.bind(backend), backend.compileElementwise.bind(backend)];

Object.defineProperty(backend, 'extras', { value: EXTRAS });
registerBackend(
  Object.assign(backend, {
    priority: 1,
    compile(plan, tuning) {
      record(plan, tuning);
      return compile(plan);
    },
    compileElementwise(signature) {
      const kernel = compileElementwise(signature);
      return (size, ...operands) => {
        record(elementwisePlan(signature, size), ELEMENTWISE_TUNING);
        return kernel(size, ...operands);
      };
    },
  }),
);
