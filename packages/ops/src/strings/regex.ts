import {
  Tensor,
  attr,
  checkOptions,
  decodeText,
  defineOp,
  encodeText,
  input,
  stringsOf,
  type TensorLike,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { eachTo, mapStrings } from './bytes.ts';
import { Pattern } from './pattern.ts';

const text = input.tensor('string');
const replace_global = attr.bool().or(true);

const sourceOf = (pattern: Tensor): string => decodeText(stringsOf(pattern).at(0));

function matchEach(x: Tensor, source: string): Tensor {
  const matches = new Uint8Array(x.size);
  Pattern.of(source).matchEach(stringsOf(x), matches);
  return Tensor.fromBytes(matches, { dtype: 'bool', shape: x.shape });
}

export const RegexFullMatch = defineOp('RegexFullMatch', {
  inputs: { input: text, pattern: text },
  infer(args) {
    withRank(args.pattern, 0, 'pattern');
    return eachTo('bool')(args);
  },
  host: ({ input: x, pattern }) => matchEach(x, sourceOf(pattern)),
});

export const StaticRegexFullMatch = defineOp('StaticRegexFullMatch', {
  inputs: { input: text },
  attrs: { pattern: attr.string() },
  infer: eachTo('bool'),
  host: ({ input: x, pattern }) => matchEach(x, pattern),
});

/** Whether the whole of each string matches a pattern in RE2's syntax. */
export function regexFullMatch(x: TensorLike, pattern: TensorLike): Tensor {
  if (typeof pattern === 'string') return StaticRegexFullMatch({ input: x, pattern });
  return RegexFullMatch({ input: x, pattern });
}

function replaceEach(x: Tensor, source: string, rewrite: Uint8Array, everywhere: boolean): Tensor {
  const pattern = Pattern.of(source);
  const pieces = pattern.parseRewrite(rewrite);
  return mapStrings(x, (strings, i, out) => pattern.replace(strings, i, pieces, everywhere, out));
}

export const RegexReplace = defineOp('RegexReplace', {
  inputs: { input: text, pattern: text, rewrite: text },
  attrs: { replace_global },
  infer(args) {
    withRank(args.pattern, 0, 'pattern');
    withRank(args.rewrite, 0, 'rewrite');
    return eachTo('string')(args);
  },
  host: (args) => replaceEach(args.input, sourceOf(args.pattern), stringsOf(args.rewrite).at(0), args.replace_global),
});

export const StaticRegexReplace = defineOp('StaticRegexReplace', {
  inputs: { input: text },
  attrs: { pattern: attr.string(), rewrite: attr.string(), replace_global },
  infer: eachTo('string'),
  host: (args) => replaceEach(args.input, args.pattern, encodeText(args.rewrite), args.replace_global),
});

/** Replaces the matches of a pattern in RE2's syntax. In `rewrite`, `\1` to `\9` are groups and `\0` is the match. */
export function regexReplace(
  x: TensorLike,
  pattern: TensorLike,
  rewrite: TensorLike,
  options?: { readonly replaceGlobal?: boolean },
): Tensor {
  const { replaceGlobal } = checkOptions('regexReplace', options, ['replaceGlobal']);
  if (typeof pattern === 'string' && typeof rewrite === 'string') {
    return StaticRegexReplace({ input: x, pattern, rewrite, replace_global: replaceGlobal });
  }
  return RegexReplace({ input: x, pattern, rewrite, replace_global: replaceGlobal });
}
