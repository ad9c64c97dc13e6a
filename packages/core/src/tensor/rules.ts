import { invalidArgument } from '../errors.ts';
import { describeValue } from './elements.ts';
import { checkOptions } from './options.ts';

/** What an argument must be, as a test and in words. */
export interface Rule {
  readonly holds: (value: unknown) => boolean;
  readonly wording: string;
}

function numberRule(wording: string, holds: (value: number) => boolean): Rule {
  return { wording, holds: (value) => typeof value === 'number' && holds(value) };
}

export const FINITE = numberRule('a finite number', Number.isFinite);
export const WHOLE = numberRule('an integer', Number.isInteger);
export const COUNT = numberRule('a non-negative integer', (value) => Number.isInteger(value) && value >= 0);
export const POSITIVE_COUNT = numberRule('a positive integer', (value) => Number.isInteger(value) && value > 0);
export const NON_NEGATIVE = numberRule('a non-negative number', (value) => value >= 0 && value < Infinity);
export const POSITIVE = numberRule('a positive number', (value) => value > 0 && value < Infinity);
export const FRACTION = numberRule('in [0, 1]', (value) => value >= 0 && value <= 1);
export const PROPER_FRACTION = numberRule('in [0, 1)', (value) => value >= 0 && value < 1);

export function oneOf(...choices: readonly unknown[]): Rule {
  return { wording: `one of ${choices.map(describeValue).join(', ')}`, holds: (value) => choices.includes(value) };
}

export const FLAG = oneOf(true, false);
export const CALLABLE: Rule = { wording: 'a function', holds: (value) => typeof value === 'function' };

/** Gives back `value`, having refused one that breaks the rule. */
export function checked<Value>(op: string, name: string, value: Value, rule: Rule): Value {
  if (rule.holds(value)) return value;
  throw invalidArgument(`${name} must be ${rule.wording}, got ${describeValue(value)}.`, op);
}

/** For a base class, whose options object also carries those that its subclass names in `subclassNames`. */
export function checkSharedOptions<Options extends object>(
  op: string,
  options: Options | undefined,
  names: readonly (keyof Options & string)[],
  subclassNames: readonly string[],
): Options {
  return checkOptions(op, options, [...names, ...(subclassNames as typeof names)]);
}

/** Each option's default, and the rule that it must keep. A default of undefined leaves it off. */
export type Defaults<Values> = { readonly [Name in keyof Values]-?: readonly [Values[Name] | undefined, Rule] };

/** The checked value of each name in `defaults`: one of the `required` arguments, or else an option. */
export function withDefaults<Values>(
  op: string,
  options: Partial<Values>,
  defaults: Defaults<Values>,
  required: Partial<Values> = {},
): Values {
  const entries = (Object.keys(defaults) as (keyof Values & string)[]).map((name) => {
    const [fallback, rule] = defaults[name];
    if (name in required) return [name, checked(op, name, required[name], rule)];
    const value = options[name] ?? fallback;
    return [name, value === undefined ? undefined : checked(op, name, value, rule)];
  });
  return Object.fromEntries(entries) as Values;
}

/** A rule for one value or a list of them. */
export function oneOrListOf({ wording, holds }: Rule): Rule {
  return { wording: `${wording} or a list of them`, holds: (value) => [value].flat().every(holds) };
}
