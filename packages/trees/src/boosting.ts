import { constant, device, dispose, invalidArgument, tracedFunction, type Tensor } from '@tensorloom/core';
import { argsort, broadcastTo, concat, random, where } from '@tensorloom/ops';
import { assemble, trimmed, type Ensemble, type Tree } from './ensemble.ts';
import type { Objective } from './objective.ts';
import type { Settings } from './options.ts';
import { GrowTree, WalkTrees } from './tree-ops.ts';

/** The rows of training and of validation together. A row has a weight in one of the two. */
export interface Problem {
  readonly bins: Tensor;
  readonly widths: Tensor;
  readonly targets: Tensor;
  readonly weights: Tensor;
  readonly validationWeights: Tensor | undefined;
}

/** The mean loss after each round: squared error or cross-entropy. */
export interface History {
  readonly loss: number[];
  readonly val_loss?: number[];
}

interface Round {
  readonly scores: Tensor;
  readonly trees: Tensor[][];
  readonly losses: Tensor[];
}

const weightedMean = (values: Tensor, weights: Tensor): Tensor =>
  values.multiply(weights).reduceSum({ axis: 0 }).divide(weights.reduceSum());

/** The penalties are on sums over rows, as in a leaf, and the bias is found from means. */
function initialBias({ targets, weights }: Problem, objective: Objective, { centerBias, l1, l2 }: Settings): number[] {
  const total = weights.reduceSum().item();
  if (!(total > 0)) throw invalidArgument('some rows of training must have weight, got none.');
  const means = [...weightedMean(targets, weights.expandDims(1)).data('float64')];
  return means.map((mean) => (centerBias ? objective.bias(mean, { l1: l1 / total, l2: l2 / total }) : 0));
}

function sampledWidths(widths: Tensor, part: number, seed: Tensor): Tensor {
  if (part === 1) return widths;
  const ranks = argsort(argsort(random.statelessUniform(widths.shape, seed)));
  return where(ranks.less(Math.max(1, Math.round(part * widths.size))), widths, 0);
}

function boostOnce(problem: Problem, scores: Tensor, seed: Tensor, objective: Objective, settings: Settings): Round {
  const { bins, targets, weights, validationWeights } = problem;
  const { maxLeaves, maxDepth = maxLeaves, minSamplesLeaf, l1, l2, rowSample, columnSample, learningRate } = settings;
  const [rows, outputs] = scores.shape;
  const seedFor = (use: number): Tensor => seed.add([0, use]);
  const counted = weights.greater(0);
  const chosen =
    rowSample === 1 ? counted : counted.logicalAnd(random.statelessUniform([rows], seedFor(outputs)).less(rowSample));
  const both = objective
    .derivatives(scores, targets)
    .map((each) => each.multiply(weights.expandDims(1)).cast('float32'));
  const trees = Array.from({ length: outputs }, (_, output) => {
    const derivatives = concat(
      both.map((each) => each.slice([0, output], [-1, 1])),
      1,
    );
    const widths = sampledWidths(problem.widths, columnSample, seedFor(output));
    const [nodes, steps, gains] = GrowTree({
      bins,
      derivatives,
      chosen,
      widths,
      maxLeaves,
      maxDepth,
      minSamplesLeaf,
      l1,
      l2,
    });
    return [nodes, steps.multiply(learningRate), gains];
  });
  const changes = trees.map(([nodes, values]) => WalkTrees({ bins, nodes, values, roots: [[0]], depth: maxDepth }));
  const updated = scores.add(concat(changes, 1));
  const losses = objective.losses(updated, targets);
  const measured = validationWeights === undefined ? [weights] : [weights, validationWeights];
  return { scores: updated, trees, losses: measured.map((each) => weightedMean(losses, each)) };
}

/** Each round is one plan, which runs off the main thread. */
export async function boost(
  problem: Problem,
  objective: Objective,
  settings: Settings,
  signal: AbortSignal | undefined,
): Promise<{ ensemble: Ensemble; history: History }> {
  const { earlyStoppingRounds: patience } = settings;
  const bias = initialBias(problem, objective, settings);
  const step = tracedFunction((data: Problem, scores: Tensor, seed: Tensor) =>
    boostOnce(data, scores, seed, objective, settings),
  );
  const trees: Tree[] = [];
  const [loss, heldOut]: number[][] = [[], []];
  let scores = broadcastTo(Float64Array.from(bias), problem.targets.shape);
  let best = 0;
  for (let round = 0; round < settings.trees && round - best <= (patience ?? Infinity); round++) {
    signal?.throwIfAborted();
    const seed = constant([settings.seed, round * (bias.length + 1)], { dtype: 'int64' });
    const next = await device('CPU', () => step.async(problem, scores, seed));
    for (const [nodes, values, gains] of next.trees) {
      trees.push(trimmed({ nodes: nodes.data('int32'), values: values.data('float64'), gains: gains.data('float64') }));
    }
    next.losses.forEach((figure, index) => [loss, heldOut][index].push(figure.item()));
    dispose([scores, next.trees, next.losses]);
    scores = next.scores;
    if (!Number.isFinite(loss[round])) {
      throw invalidArgument(
        `the loss must stay finite, got ${loss[round]} in round ${round}. Scale the labels down, or lower learningRate.`,
      );
    }
    if (patience === undefined || heldOut[round] < heldOut[best]) best = round;
  }
  scores.dispose();
  const ensemble = assemble(trees.slice(0, (best + 1) * bias.length), bias);
  return { ensemble, history: problem.validationWeights === undefined ? { loss } : { loss, val_loss: heldOut } };
}
