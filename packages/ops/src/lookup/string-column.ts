import { PackedStrings, StringWriter, allocatePositions } from '@tensorloom/core';
import { sameBytes } from '../strings/bytes.ts';

const LEAST_ROOM = 4096;

/** A string for each row, which can be replaced. Bytes are only ever added, so tensors can share them. */
export class StringColumn {
  private out = new StringWriter();
  private starts = allocatePositions(0);
  private ends = allocatePositions(0);
  /** The bytes that some row still holds. */
  private live = 0;

  set(row: number, source: PackedStrings, start: number, end: number): void {
    if (row >= this.starts.length) this.grow(2 * row + 2);
    this.clear(row);
    if (this.out.position > 2 * this.live + this.starts.length + LEAST_ROOM) this.dropReplaced();
    this.starts[row] = this.out.position;
    this.ends[row] = this.out.append(source, start, end).position;
    this.live += end - start;
  }

  /** Gives the string of row `from` to row `to`, and leaves `from` empty. */
  move(from: number, to: number): void {
    this.clear(to);
    this.starts[to] = this.starts[from];
    this.ends[to] = this.ends[from];
    this.ends[from] = this.starts[from];
  }

  holds(row: number, { bytes }: PackedStrings, start: number, end: number): boolean {
    const own = this.starts[row];
    return this.ends[row] - own === end - start && sameBytes(this.out.bytes, own, bytes, start, end - start);
  }

  gather(rows: Int32Array): PackedStrings {
    return new PackedStrings(this.out.bytes, this.starts, this.ends).gather(rows);
  }

  private clear(row: number): void {
    this.live -= this.ends[row] - this.starts[row];
    this.ends[row] = this.starts[row];
  }

  private grow(rows: number): void {
    const { starts, ends } = this;
    [this.starts, this.ends] = [allocatePositions(rows), allocatePositions(rows)];
    this.starts.set(starts);
    this.ends.set(ends);
  }

  private dropReplaced(): void {
    const { starts, ends } = this;
    const old = new PackedStrings(this.out.bytes, starts, ends);
    this.out = new StringWriter(0, 2 * this.live);
    for (let row = 0; row < starts.length; row++) {
      const start = this.out.position;
      ends[row] = this.out.appendString(old, row).position;
      starts[row] = start;
    }
  }
}
