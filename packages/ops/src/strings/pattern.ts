import { StringWriter, decodeText, invalidArgument, type PackedStrings } from '@tensorloom/core';
import type * as Re2 from 're2js';
import { Automaton, type Program } from './automaton.ts';
import { isLeadByte, packText, quote } from './bytes.ts';
import { lazyLibrary } from './libraries.ts';

const re2 = lazyLibrary<typeof Re2>('re2js');

/** Literal bytes, and the numbers of the groups to put between them. */
export type Rewrite = readonly (PackedStrings | number)[];

/** One class of characters, or a run of them: what most cleaning of text looks for. */
const CHARACTER_CLASS = /^(?:\[(?:\\.|\[:\^?\w+:\]|[^\]\\[]|\[(?!:))+\]|\\[dswDSW]|\\[pP](?:\w|\{\w+\}))(\+?)$/;
/** What a byte is to such a class. */
const [OUTSIDE, INSIDE, NOT_ASCII] = [0, 1, 2];
const MAX_CACHED_PATTERNS = 64;
const cache = new Map<string, Pattern>();

/** A regular expression in RE2's syntax, over UTF-8 bytes. A search takes linear time. */
export class Pattern {
  private readonly matcher: Re2.Matcher;
  /** For a `CHARACTER_CLASS`, bare or as the only group, what each byte is to it. */
  private readonly members: Uint8Array | undefined;
  private readonly takesRuns: boolean;
  /** Null until a whole string is first matched. */
  private automaton: Automaton | undefined | null = null;

  private constructor(
    private readonly compiled: Re2.RE2JS,
    source: string,
  ) {
    const simple = CHARACTER_CLASS.exec(source.replace(/^\((.*)\)$/, '$1'));
    this.matcher = compiled.matcher('');
    this.takesRuns = simple?.[1] === '+';
    const kindOf = (byte: number): number => (compiled.matches(Uint8Array.of(byte)) ? INSIDE : OUTSIDE);
    if (simple) this.members = new Uint8Array(256).map((_, byte) => (byte < 0x80 ? kindOf(byte) : NOT_ASCII));
  }

  static of(source: string): Pattern {
    let pattern = cache.get(source);
    if (pattern !== undefined) return pattern;
    const { RE2JS, RE2JSException } = re2();
    try {
      pattern = new Pattern(RE2JS.compile(source), source);
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      throw invalidArgument(`the pattern must be in RE2's syntax, got ${JSON.stringify(source)} (${error.message}).`);
    }
    if (cache.size >= MAX_CACHED_PATTERNS) cache.clear();
    cache.set(source, pattern);
    return pattern;
  }

  /** Sets each of `matches` to whether the whole of a string matches. */
  matchEach(strings: PackedStrings, matches: Uint8Array): void {
    if (this.automaton === null) this.automaton = Automaton.of(this.compiled.re2().prog as Program);
    const { automaton, compiled } = this;
    for (let i = 0; i < matches.length; i++) {
      matches[i] = Number(automaton?.matches(strings, i) ?? compiled.matches(strings.at(i)));
    }
  }

  parseRewrite(rewrite: Uint8Array): Rewrite {
    const groups = this.compiled.groupCount();
    if (!rewrite.includes(0x5c))
      return rewrite.length === 0 ? [] : [new StringWriter().appendBytes(rewrite).end().finish()];
    return decodeText(rewrite)
      .split(/(\\.?)/s)
      .filter((piece) => piece !== '')
      .map((piece) => {
        if (!piece.startsWith('\\')) return packText(piece);
        if (piece === '\\\\') return packText('\\');
        if (/^\\\d$/.test(piece) && Number(piece[1]) <= groups) return Number(piece[1]);
        const rule = `a backslash in the rewrite must come before another or a group from 0 to ${groups}`;
        throw invalidArgument(`${rule}, got ${quote(rewrite)}.`);
      });
  }

  /** Appends a string to `out`, with its first match or all of them rewritten. */
  replace(strings: PackedStrings, index: number, rewrite: Rewrite, everywhere: boolean, out: StringWriter): void {
    const { position } = out;
    if (this.members !== undefined && everywhere && this.replaceMembers(strings, index, rewrite, out)) return;
    out.position = position;
    this.replaceMatches(strings, index, rewrite, everywhere, out);
  }

  /** Gives up, and says so, at a byte that is not ASCII. */
  private replaceMembers(strings: PackedStrings, index: number, rewrite: Rewrite, out: StringWriter): boolean {
    const members = this.members as Uint8Array;
    const { bytes } = strings;
    const end = strings.ends[index];
    for (let at = strings.starts[index]; ;) {
      const kept = at;
      while (at < end && members[bytes[at]] === OUTSIDE) at++;
      out.append(strings, kept, at);
      if (at === end || members[bytes[at]] === NOT_ASCII) return at === end;
      const start = at++;
      if (this.takesRuns) while (at < end && members[bytes[at]] === INSIDE) at++;
      for (let i = 0; i < rewrite.length; i++) {
        const piece = rewrite[i];
        if (typeof piece === 'number') out.append(strings, start, at);
        else out.appendString(piece, 0);
      }
    }
  }

  private replaceMatches(
    strings: PackedStrings,
    index: number,
    rewrite: Rewrite,
    everywhere: boolean,
    out: StringWriter,
  ): void {
    const text = strings.at(index);
    const append = (from: number, to: number): void =>
      void out.append(strings, strings.starts[index] + from, strings.starts[index] + to);
    const matcher = this.matcher.resetMatcherInput(text);
    let lastEnd = -1;
    for (let from = 0; from <= text.length && matcher.find(from);) {
      const start = matcher.start();
      const end = matcher.end();
      // An empty match does not count where another has just ended.
      if (end > lastEnd) {
        append(Math.max(lastEnd, 0), start);
        for (const piece of rewrite) {
          if (typeof piece !== 'number') out.appendString(piece, 0);
          else if (matcher.start(piece) >= 0) append(matcher.start(piece), matcher.end(piece));
        }
        lastEnd = end;
      }
      if (!everywhere) break;
      from = end > start ? end : end + 1;
      if (end === start) while (from < text.length && !isLeadByte(text[from])) from++;
    }
    append(Math.max(lastEnd, 0), text.length);
  }
}
