import type { PackedStrings } from '@tensorloom/core';

/**
 * One step of the program that re2js compiles a pattern to. Its class names the values of `op`. The library leaves
 * this untyped, so its version is pinned.
 */
interface Instruction {
  readonly constructor: Record<'ALT' | 'ALT_MATCH' | 'CAPTURE' | 'NOP' | 'EMPTY_WIDTH' | 'MATCH', number> & {
    isRuneOp(op: number): boolean;
  };
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  matchRune(code: number): boolean;
}

export interface Program {
  readonly start: number;
  readonly inst: readonly Instruction[];
}

/** The conditions of an `EMPTY_WIDTH` instruction that are known here. The others look at neighbouring characters. */
const AT_START = 4;
const AT_END = 8;

const MAX_STATES = 256;
const UNEXPLORED = -1;
/** The state of a text that this cannot judge. It and `FAILED` lead nowhere else. */
const UNDECIDED = 0;
const FAILED = 1;
const START = 2;

/**
 * Matches whole ASCII strings at one table lookup a byte. A state is the set of instructions that the program could be
 * at, and is worked out when a text first reaches it. Their number is bounded, so the time stays linear.
 */
export class Automaton {
  /** The next state, at `state << 8 | byte`. */
  private readonly next = new Int16Array(MAX_STATES << 8).fill(UNEXPLORED);
  private readonly accepts = new Uint8Array(MAX_STATES);
  private readonly members: number[][] = [[], []];
  private readonly numbers = new Map([['', FAILED]]);

  private constructor(private readonly program: Program) {
    this.add(this.reach([program.start], AT_START), AT_START);
  }

  /** Undefined for a program that tests for the edges of words or lines. */
  static of(program: Program): Automaton | undefined {
    const looksAround = ({ constructor, op, arg }: Instruction): boolean =>
      op === constructor.EMPTY_WIDTH && (arg & ~(AT_START | AT_END)) !== 0;
    return program.inst.some(looksAround) ? undefined : new Automaton(program);
  }

  /** Whether a string matches, or undefined if it is not ASCII or needs too many states. */
  matches({ bytes, starts, ends }: PackedStrings, index: number): boolean | undefined {
    const { next } = this;
    let state = START;
    for (let at = starts[index], end = ends[index]; at < end && state > FAILED; at++) {
      const known = next[(state << 8) | bytes[at]];
      state = known === UNEXPLORED ? this.explore(state, bytes[at]) : known;
    }
    return state === UNDECIDED ? undefined : this.accepts[state] === 1;
  }

  private explore(state: number, byte: number): number {
    if (byte >= 0x80) return UNDECIDED;
    const taken = this.members[state]
      .map((place) => this.program.inst[place])
      .filter((instruction) => instruction.constructor.isRuneOp(instruction.op) && instruction.matchRune(byte));
    const places = this.reach(
      taken.map(({ out }) => out),
      0,
    );
    const name = places.join();
    if (!this.numbers.has(name) && this.members.length < MAX_STATES) this.numbers.set(name, this.add(places, 0));
    return (this.next[(state << 8) | byte] = this.numbers.get(name) ?? UNDECIDED);
  }

  private add(places: number[], conditions: number): number {
    const last = this.reach(places, conditions | AT_END).map((place) => this.program.inst[place]);
    this.accepts[this.members.length] = last.some(({ constructor, op }) => op === constructor.MATCH) ? 1 : 0;
    return this.members.push(places) - 1;
  }

  /** The instructions that follow from some without taking a character, where `conditions` hold. */
  private reach(from: readonly number[], conditions: number): number[] {
    const reached = new Set(from);
    for (const place of reached) {
      const { constructor: kinds, op, out, arg } = this.program.inst[place];
      if (op === kinds.ALT || op === kinds.ALT_MATCH) reached.add(out).add(arg);
      else if (op === kinds.CAPTURE || op === kinds.NOP) reached.add(out);
      else if (op === kinds.EMPTY_WIDTH && (arg & ~conditions) === 0) reached.add(out);
    }
    return [...reached].sort((a, b) => a - b);
  }
}
