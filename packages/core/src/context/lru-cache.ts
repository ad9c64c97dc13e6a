/** A map that drops its least recently used entry when it is full. */
export class LruCache<Value> {
  private readonly entries = new Map<string, { readonly value: Value; used: number }>();
  private clock = 0;

  constructor(
    private readonly capacity: number,
    private readonly onDrop?: (value: Value) => void,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  // A hit only stamps the entry. The search for the oldest is left to a miss, which has compiled something anyway.
  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    if (entry !== undefined) entry.used = ++this.clock;
    return entry?.value;
  }

  set(key: string, value: Value): void {
    if (this.entries.has(key)) this.drop(key);
    else if (this.entries.size >= this.capacity) this.drop(this.oldestKey());
    this.entries.set(key, { value, used: ++this.clock });
  }

  private oldestKey(): string {
    let [oldest, least] = ['', Infinity];
    for (const [key, { used }] of this.entries) if (used < least) [oldest, least] = [key, used];
    return oldest;
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    if (entry !== undefined) this.onDrop?.(entry.value);
  }
}
