import { schedule } from './fusion/scheduler.ts';
import type { Program } from './ir.ts';
import { planMemory, type PlannedProgram } from './memory-plan.ts';
import type { Paced } from './paced.ts';
import { absorbEpilogues } from './passes/absorb-epilogues.ts';
import { absorbPadding } from './passes/absorb-padding.ts';
import { foldConstants, type Evaluator } from './passes/fold-constants.ts';
import { mergeCommonSubexpressions } from './passes/merge-common.ts';
import { narrowProducts } from './passes/narrow-products.ts';
import { removeDeadCode } from './passes/remove-dead-code.ts';
import { simplify } from './passes/simplify.ts';
import type { Extra } from './plan.ts';
import { verify } from './verify.ts';

/** Tests set this, to have every program checked between passes. */
const VERIFYING = process.env.TENSORLOOM_VERIFY === '1';

/** Compiles a program into a plan. With no evaluator, constants are not folded. */
export function* compile(program: Program, evaluate?: Evaluator, extras: readonly Extra[] = []): Paced<PlannedProgram> {
  const fold = (current: Program): Program => (evaluate === undefined ? current : foldConstants(current, evaluate));
  const withEpilogues = (current: Program): Program => {
    const absorbed = extras.includes('epilogues') ? absorbEpilogues(current) : current;
    return absorbed === current ? current : fold(removeDeadCode(absorbed));
  };
  const passes: ((program: Program) => Program)[] = [
    removeDeadCode,
    fold,
    simplify,
    mergeCommonSubexpressions,
    (current) => (extras.includes('bfloat16') ? narrowProducts(current) : current),
    absorbPadding,
    removeDeadCode,
    withEpilogues,
  ];
  for (const pass of passes) {
    yield;
    program = pass(program);
    if (VERIFYING) verify(program);
  }
  return yield* planMemory(yield* schedule(program));
}
