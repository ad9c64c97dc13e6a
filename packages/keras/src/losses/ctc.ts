import { formatShape, invalidArgument, type Shape, type Tensor } from '@tensorloom/core';
import { concat, oneHot, reduceLogsumexp, shape, stack, where, zerosLike } from '@tensorloom/ops';
import { extentOf, moveAxis } from '../layers/axes.ts';
import { recurrence } from '../layers/recurrent/recurrence.ts';
import { checkClassIds } from './labels.ts';
import { Loss } from './loss.ts';

/** Stands for the logarithm of 0, where an infinity would make gradients NaN. */
const NEVER = -1e30;

/** Each row moved along by some places. */
function shifted(rows: Tensor, places: number, filler: number): Tensor {
  const margins = rows.shape.map((_, axis) => [axis === rows.rank - 1 ? places : 0, 0]);
  return rows.pad(margins, { constantValues: filler }).get('...', `:${-places}`);
}

/** The log probability of having reached each place of the padded labels. A path stays, moves on, or skips a blank. */
const followPaths = recurrence({
  advance([reached, skipping], term) {
    const ways = stack([reached, shifted(reached, 1, NEVER), shifted(reached, 2, NEVER).add(skipping)]);
    return [reduceLogsumexp(ways, { axis: 0 }).add(term(0)).maximum(NEVER), skipping];
  },
});

/**
 * Connectionist temporal classification, for logits `[batch, steps, classes]` and labels `[batch, length]` that are not
 * aligned with them. Class 0 is the blank, and pads the labels. Labels too long to fit the steps cost Infinity.
 */
export class CTC extends Loss {
  call(labels: Tensor, logits: Tensor): Tensor {
    if (labels.rank !== 2 || logits.rank !== 3) {
      const rule = 'the labels must be [batch,length] and the predictions [batch,steps,classes]';
      throw invalidArgument(`${rule}, got ${formatShape(labels.shape)} and ${formatShape(logits.shape)}.`);
    }
    const ids = labels.cast('int32');
    const paired = stack([zerosLike(ids), ids], { axis: -1 }).reshape(shape(ids).multiply([1, 2]));
    const places = concat([paired, zerosLike(ids.get(':', ':1'))], 1);
    const emissions = logits.logSoftmax().gather(places, { axis: 2, batchDims: 1 });
    const at = (place: Tensor): Tensor => oneHot(place, extentOf(places, 1)).greater(0);
    const onlyWhere = (allowed: Tensor): Tensor => where(allowed, zerosLike(places, { dtype: logits.dtype }), NEVER);

    const end = ids.notEqual(0).cast('int32').reduceSum({ axis: 1 }).multiply(2);
    const initial = [onlyWhere(at(zerosLike(end))), onlyWhere(places.notEqual(shifted(places, 2, 0)))];
    const [reached] = followPaths({ terms: [{ input: moveAxis(emissions, 1, 0) }], initial }, false).states;
    const total = reduceLogsumexp(where(at(end).logicalOr(at(end.subtract(1))), reached, NEVER), { axis: 1 });
    return where(total.less(NEVER / 2), Infinity, total.negative());
  }

  override checkLabels(labels: Tensor, predictionShape: Shape): void {
    checkClassIds(labels, predictionShape[predictionShape.length - 1]);
  }
}
