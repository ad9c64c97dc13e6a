import type { Shape, Variable } from '@tensorloom/core';
import { Score } from './metric.ts';
import type { Outcome, Outcomes } from './outcomes.ts';

/** A score that keeps running totals of some outcomes. */
export abstract class Tally<Settings extends object> extends Score<Settings> {
  private readonly kept = new Map<Outcome, Variable>();

  protected keep(outcomes: readonly Outcome[], shape: Shape): void {
    for (const outcome of outcomes) this.kept.set(outcome, this.addVariable(outcome, shape));
  }

  protected add(counts: Outcomes): void {
    for (const [outcome, total] of this.kept) total.assignAdd(counts[outcome]);
  }

  /** It has only the outcomes that are kept. */
  protected totals(): Outcomes {
    return Object.fromEntries([...this.kept].map(([outcome, total]) => [outcome, total.value()])) as Outcomes;
  }
}
