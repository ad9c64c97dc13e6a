// Non-max suppression on plain arrays.

export interface Criteria {
  readonly limit: number;
  readonly iouThreshold: number;
  readonly scoreThreshold: number;
  /** If positive, an overlap lowers a score by a Gaussian of this variance, and removes nothing outright. */
  readonly sigma?: number;
}

export interface Candidate {
  readonly index: number;
  score: number;
  /** How many of the selected boxes its score already accounts for. */
  compared: number;
}

const single = Math.fround;

/** `[top, left, bottom, right, area]` for each box, which may be given by any two opposite corners. */
export function measureBoxes(corners: ArrayLike<number>): Float32Array {
  const boxes = new Float32Array((corners.length / 4) * 5);
  for (let from = 0, to = 0; from < corners.length; from += 4, to += 5) {
    for (let axis = 0; axis < 2; axis++) {
      boxes[to + axis] = Math.min(corners[from + axis], corners[from + axis + 2]);
      boxes[to + axis + 2] = Math.max(corners[from + axis], corners[from + axis + 2]);
    }
    boxes[to + 4] = single(boxes[to + 2] - boxes[to]) * single(boxes[to + 3] - boxes[to + 1]);
  }
  return boxes;
}

function intersectionOverUnion(boxes: Float32Array, a: number, b: number): number {
  if (
    boxes[a] >= boxes[b + 2] ||
    boxes[b] >= boxes[a + 2] ||
    boxes[a + 1] >= boxes[b + 3] ||
    boxes[b + 1] >= boxes[a + 3]
  )
    return 0;
  const height = single(Math.min(boxes[a + 2], boxes[b + 2]) - Math.max(boxes[a], boxes[b]));
  const width = single(Math.min(boxes[a + 3], boxes[b + 3]) - Math.max(boxes[a + 1], boxes[b + 1]));
  const shared = single(height * width);
  return shared > 0 ? single(shared / single(single(boxes[a + 4] + boxes[b + 4]) - shared)) : 0;
}

/** Moves `heap[place]` down to where it belongs. Of equal scores, the lower index comes first. */
function sink(heap: Candidate[], place: number): void {
  const precedes = (a: Candidate, b: Candidate): boolean =>
    a.score > b.score || (a.score === b.score && a.index < b.index);
  const sinking = heap[place];
  for (let child = 2 * place + 1; child < heap.length; place = child, child = 2 * place + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], sinking)) break;
    heap[place] = heap[child];
  }
  heap[place] = sinking;
}

/** Entry `i` of a list lies at `start + i * step`. */
export interface Strided {
  readonly values: ArrayLike<number>;
  readonly start: number;
  readonly step: number;
}

/** Takes the best of `count` boxes again and again, passing over those that overlap one already taken. */
export function selectGreedily(
  count: number,
  boxes: Strided & { values: Float32Array },
  scores: Strided,
  criteria: Criteria,
): Candidate[] {
  const { limit, iouThreshold, scoreThreshold, sigma = 0 } = criteria;
  const heap: Candidate[] = [];
  for (let index = 0; index < count; index++) {
    const score = scores.values[scores.start + index * scores.step];
    if (score > scoreThreshold) heap.push({ index, score, compared: 0 });
  }
  for (let place = (heap.length >> 1) - 1; place >= 0; place--) sink(heap, place);
  const placeOf = ({ index }: Candidate): number => 5 * (boxes.start + index * boxes.step);
  const selected: Candidate[] = [];
  while (selected.length < limit && heap.length > 0) {
    const best = heap[0];
    const before = best.score;
    let suppressed = false;
    for (let other = selected.length - 1; other >= best.compared && !suppressed; other--) {
      const overlap = intersectionOverUnion(boxes.values, placeOf(best), placeOf(selected[other]));
      if (sigma > 0 && overlap > 0)
        best.score = single(best.score * single(Math.exp((-0.5 * overlap * overlap) / sigma)));
      suppressed = sigma > 0 ? !(best.score > scoreThreshold) : overlap > iouThreshold;
    }
    best.compared = selected.length;
    if (!suppressed && best.score === before) selected.push(best);
    if (suppressed || best.score === before) {
      heap[0] = heap[heap.length - 1];
      heap.pop();
    }
    if (heap.length > 0) sink(heap, 0);
  }
  return selected;
}
