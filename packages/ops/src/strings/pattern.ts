import { decodeText, encodeText, invalidArgument } from '@tensorloom/core';
import type * as Re2 from 're2js';
import { isAscii, isLeadByte, quote, type StringWriter } from './bytes.ts';
import { lazyLibrary } from './libraries.ts';

const re2 = lazyLibrary<typeof Re2>('re2js');

/** Literal bytes, and the numbers of the groups to put between them. */
export type Rewrite = readonly (Uint8Array | number)[];

/** One class of characters, or a run of them: what most cleaning of text looks for. */
const CHARACTER_CLASS = /^(?:\[(?:\\.|\[:\^?\w+:\]|[^\]\\[]|\[(?!:))+\]|\\[dswDSW]|\\[pP](?:\w|\{\w+\}))(\+?)$/;
const MAX_CACHED_PATTERNS = 64;
const cache = new Map<string, Pattern>();

/** A regular expression in RE2's syntax, over UTF-8 bytes. A search takes linear time. */
export class Pattern {
  private readonly matcher: Re2.Matcher;
  /** For a `CHARACTER_CLASS`, bare or as the only group, which ASCII characters are in it. */
  private readonly members: Uint8Array | undefined;
  private readonly takesRuns: boolean;

  private constructor(
    private readonly compiled: Re2.RE2JS,
    source: string,
  ) {
    const simple = CHARACTER_CLASS.exec(source.replace(/^\((.*)\)$/, '$1'));
    this.matcher = compiled.matcher('');
    this.takesRuns = simple?.[1] === '+';
    if (simple) this.members = Uint8Array.from({ length: 128 }, (_, code) => +this.matches(Uint8Array.of(code)));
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

  matches(text: Uint8Array): boolean {
    return this.compiled.matches(text);
  }

  parseRewrite(rewrite: Uint8Array): Rewrite {
    const groups = this.compiled.groupCount();
    if (!rewrite.includes(0x5c)) return [rewrite];
    return decodeText(rewrite)
      .split(/(\\.?)/s)
      .map((piece) => {
        if (!piece.startsWith('\\')) return encodeText(piece);
        if (piece === '\\\\') return encodeText('\\');
        if (/^\\\d$/.test(piece) && Number(piece[1]) <= groups) return Number(piece[1]);
        const rule = `a backslash in the rewrite must come before another or a group from 0 to ${groups}`;
        throw invalidArgument(`${rule}, got ${quote(rewrite)}.`);
      });
  }

  /** Adds `text` to `out`, with its first match or all of them rewritten. */
  replace(text: Uint8Array, rewrite: Rewrite, everywhere: boolean, out: StringWriter): void {
    const { members } = this;
    if (members !== undefined && everywhere && isAscii(text)) this.replaceMembers(text, members, rewrite, out);
    else this.replaceMatches(text, rewrite, everywhere, out);
  }

  private replaceMembers(text: Uint8Array, members: Uint8Array, rewrite: Rewrite, out: StringWriter): void {
    const { length } = text;
    let copied = 0;
    for (let at = 0; at < length; at++) {
      if (members[text[at]] === 0) continue;
      const start = at;
      out.append(text, copied, start);
      if (this.takesRuns) while (at + 1 < length && members[text[at + 1]] === 1) at++;
      copied = at + 1;
      for (const piece of rewrite) {
        if (typeof piece === 'number') out.append(text, start, copied);
        else out.append(piece);
      }
    }
    if (copied === 0) out.add(text);
    else out.append(text, copied).end();
  }

  private replaceMatches(text: Uint8Array, rewrite: Rewrite, everywhere: boolean, out: StringWriter): void {
    const matcher = this.matcher.resetMatcherInput(text);
    let lastEnd = -1;
    for (let from = 0; from <= text.length && matcher.find(from);) {
      const start = matcher.start();
      const end = matcher.end();
      // An empty match does not count where another has just ended.
      if (end > lastEnd) {
        out.append(text, Math.max(lastEnd, 0), start);
        for (const piece of rewrite) {
          if (typeof piece !== 'number') out.append(piece);
          else if (matcher.start(piece) >= 0) out.append(text, matcher.start(piece), matcher.end(piece));
        }
        lastEnd = end;
      }
      if (!everywhere) break;
      from = end > start ? end : end + 1;
      if (end === start) while (from < text.length && !isLeadByte(text[from])) from++;
    }
    if (lastEnd < 0) out.add(text);
    else out.append(text, lastEnd).end();
  }
}
