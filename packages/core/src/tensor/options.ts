import { invalidArgument } from '../errors.ts';
import { describeValue } from './elements.ts';
import { isRecord } from './structure.ts';

/** Gives back a function's options, having refused a misspelt one, which would otherwise change a result unnoticed. */
export function checkOptions<Options extends object>(
  op: string,
  options: Options | undefined,
  names: readonly (keyof Options & string)[],
): Options {
  if (options === undefined) return {} as Options;
  if (!isRecord(options)) {
    throw invalidArgument(`the options must be an object such as { ${names[0]} }, got ${describeValue(options)}.`, op);
  }
  for (const name in options) {
    if ((names as readonly string[]).includes(name)) continue;
    throw invalidArgument(`each option must be one of ${names.join(', ')}, got '${name}'.`, op);
  }
  return options;
}
