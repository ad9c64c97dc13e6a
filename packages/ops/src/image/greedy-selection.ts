// Non-max suppression on plain arrays.

export interface Criteria {
  readonly limit: number;
  readonly iouThreshold: number;
  readonly scoreThreshold: number;
  /** If positive, an overlap lowers a score by a Gaussian of this variance, and removes nothing outright. */
  readonly sigma?: number;
}

export interface Selected {
  readonly index: number;
  readonly score: number;
}

/** Entry `i` of a list is entry `start + i * step` of `values`. */
export interface Strided {
  readonly values: Float32Array;
  readonly start: number;
  readonly step: number;
}

/** A box may be given by any two opposite corners. */
type Box = Readonly<Record<'top' | 'left' | 'bottom' | 'right' | 'area', number>>;

const single = Math.fround;

function boxAt({ values, start, step }: Strided, index: number): Box {
  const at = 4 * (start + index * step);
  const [top, bottom] = [Math.min(values[at], values[at + 2]), Math.max(values[at], values[at + 2])];
  const [left, right] = [Math.min(values[at + 1], values[at + 3]), Math.max(values[at + 1], values[at + 3])];
  return { top, left, bottom, right, area: single(single(bottom - top) * single(right - left)) };
}

function intersectionOverUnion(a: Box, b: Box): number {
  if (a.top >= b.bottom || b.top >= a.bottom || a.left >= b.right || b.left >= a.right) return 0;
  const height = single(Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const width = single(Math.min(a.right, b.right) - Math.max(a.left, b.left));
  const shared = single(height * width);
  return shared > 0 ? single(shared / single(single(a.area + b.area) - shared)) : 0;
}

/** A heap of the boxes that score above a threshold, best first. Of equal scores, the lower index comes first. */
class Candidates {
  readonly scores: Float32Array;
  readonly indices: Int32Array;
  size = 0;

  constructor(count: number, { values, start, step }: Strided, threshold: number) {
    this.scores = new Float32Array(count);
    this.indices = new Int32Array(count);
    for (let index = 0; index < count; index++) {
      this.scores[this.size] = values[start + index * step];
      if (this.scores[this.size] > threshold) this.indices[this.size++] = index;
    }
    for (let place = (this.size >> 1) - 1; place >= 0; place--)
      this.sink(place, this.scores[place], this.indices[place]);
  }

  dropBest(): void {
    this.size--;
    this.sink(0, this.scores[this.size], this.indices[this.size]);
  }

  /** Puts an entry at `place`, or below it if better ones are there. */
  sink(place: number, score: number, index: number): void {
    const { scores, indices, size } = this;
    for (let child = 2 * place + 1; child < size; place = child, child = 2 * place + 1) {
      if (child + 1 < size && this.precedes(child + 1, scores[child], indices[child])) child++;
      if (!this.precedes(child, score, index)) break;
      scores[place] = scores[child];
      indices[place] = indices[child];
    }
    scores[place] = score;
    indices[place] = index;
  }

  private precedes(place: number, score: number, index: number): boolean {
    return this.scores[place] > score || (this.scores[place] === score && this.indices[place] < index);
  }
}

/** Takes the best of `count` boxes again and again, passing over those that overlap one already taken. */
export function selectGreedily(count: number, boxes: Strided, scores: Strided, criteria: Criteria): Selected[] {
  const { limit, iouThreshold, scoreThreshold, sigma = 0 } = criteria;
  const candidates = new Candidates(count, scores, scoreThreshold);
  /** For a box whose score was lowered, how many of the selected ones that accounts for. */
  const compared = new Map<number, number>();
  const selected: (Selected & { box: Box })[] = [];
  while (selected.length < limit && candidates.size > 0) {
    const index = candidates.indices[0];
    const box = boxAt(boxes, index);
    let score = candidates.scores[0];
    for (
      let other = selected.length - 1, first = compared.get(index) ?? 0;
      other >= first && score > scoreThreshold;
      other--
    ) {
      const overlap = intersectionOverUnion(box, selected[other].box);
      if (sigma > 0) score = single(score * single(Math.exp((-0.5 * overlap * overlap) / sigma)));
      else if (overlap > iouThreshold) score = -Infinity;
    }
    const unchanged = score === candidates.scores[0];
    if (unchanged) selected.push({ index, score, box });
    if (unchanged || !(score > scoreThreshold)) {
      candidates.dropBest();
    } else {
      compared.set(index, selected.length);
      candidates.sink(0, score, index);
    }
  }
  return selected;
}
