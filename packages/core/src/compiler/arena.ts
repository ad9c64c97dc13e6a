const ALIGNMENT = 64;

export interface Block {
  readonly offset: number;
  readonly bytes: number;
}

/** Hands out offsets in one block of memory: best fit first, and growth only when nothing fits. */
export class Arena {
  size = 0;
  /** In order of offset, with no two touching. */
  private readonly free: Block[] = [];

  allocate(byteLength: number): Block {
    const bytes = Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
    let best = -1;
    this.free.forEach((block, index) => {
      if (block.bytes >= bytes && (best < 0 || block.bytes < this.free[best].bytes)) best = index;
    });
    if (best >= 0) {
      const { offset, bytes: available } = this.free[best];
      this.free.splice(best, 1, ...(available > bytes ? [{ offset: offset + bytes, bytes: available - bytes }] : []));
      return { offset, bytes };
    }
    const top = this.free.at(-1);
    const extendsTop = top !== undefined && top.offset + top.bytes === this.size;
    if (extendsTop) this.free.pop();
    const offset = extendsTop ? top.offset : this.size;
    this.size = offset + bytes;
    return { offset, bytes };
  }

  release({ offset, bytes }: Block): void {
    let end = offset + bytes;
    const next = this.free.findIndex((block) => block.offset > offset);
    let index = next < 0 ? this.free.length : next;
    if (this.free[index]?.offset === end) end += this.free.splice(index, 1)[0].bytes;
    const before = this.free[index - 1] as Block | undefined;
    if (before !== undefined && before.offset + before.bytes === offset)
      offset = this.free.splice(--index, 1)[0].offset;
    this.free.splice(index, 0, { offset, bytes: end - offset });
  }
}
