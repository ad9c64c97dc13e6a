// Groups the steps of conds into regions that each become one If or Case. One cond may need several: its gradient reads
// tensors of its branches, and also a value that is computed from its result.
import { dependenciesOf, type Condition, type Step } from './steps.ts';

/** The branch that is taken, for each selector of the enclosing conds. */
export type Taken = ReadonlyMap<string, number>;

export interface Region {
  readonly condition: Condition;
  readonly members: Step[];
}

/** The outermost condition of a step that is not settled yet. */
export function pendingCondition({ guard }: Step, taken: Taken): Condition | undefined {
  return guard.find(({ key }) => !taken.has(key));
}

interface Placement {
  readonly step: Step;
  readonly condition: Condition | undefined;
  readonly sources: readonly Placement[];
  /** How many regions must have run, one after another, before it. */
  stage: number;
  /** The greatest stage that still lets its users keep theirs. */
  latest: number;
  /** Towards the member that stands for its region. */
  leader?: Placement;
}

const isInsideBranch = ({ condition }: Placement): boolean => condition?.branch !== undefined;

/** 1 if `user` can run only once the region of `source` has ended. */
function gap(source: Placement, user: Placement): number {
  if (source.condition === undefined) return 0;
  return isInsideBranch(source) && source.condition.key === user.condition?.key ? 0 : 1;
}

function leaderOf(placement: Placement): Placement {
  let leader = placement;
  while (leader.leader !== undefined) leader = leader.leader;
  if (leader !== placement) placement.leader = leader;
  return leader;
}

function stagesOf(steps: readonly Step[], taken: Taken): Placement[] {
  const placements = new Map<string, Placement>();
  for (const step of steps) {
    const sources = dependenciesOf(step).flatMap((name) => placements.get(name) ?? []);
    const placement = { step, condition: pendingCondition(step, taken), sources, stage: 0, latest: Infinity };
    for (const source of sources) placement.stage = Math.max(placement.stage, source.stage + gap(source, placement));
    placements.set(step.name, placement);
  }
  // A branch's steps wait for their first user, so that a cond stays whole where it can.
  const all = [...placements.values()];
  for (const user of all.toReversed()) {
    if (isInsideBranch(user) && user.latest < Infinity) user.stage = user.latest;
    for (const source of user.sources) source.latest = Math.min(source.latest, user.stage - gap(source, user));
  }
  return all;
}

/** Plain steps and regions, each after all that it needs. Conds that only share a selector stay apart. */
export function schedule(steps: readonly Step[], taken: Taken): (Step | Region)[] {
  const placements = stagesOf(steps, taken);
  for (const user of placements) {
    for (const source of user.sources) {
      if (source.condition === undefined || source.stage !== user.stage) continue;
      const [first, second] = [leaderOf(source), leaderOf(user)];
      if (first !== second) second.leader = first;
    }
  }
  const stages: { plain: Step[]; regions: Map<Placement, Region> }[] = [];
  for (const placement of placements) {
    const { step, condition, stage } = placement;
    const { plain, regions } = (stages[stage] ??= { plain: [], regions: new Map() });
    if (condition === undefined) {
      plain.push(step);
      continue;
    }
    const region = regions.get(leaderOf(placement)) ?? { condition, members: [] };
    region.members.push(step);
    regions.set(leaderOf(placement), region);
  }
  return stages.flatMap(({ plain, regions }) => [...plain, ...regions.values()]);
}
