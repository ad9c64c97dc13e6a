import { checked, type Rule } from '@tensorloom/core';

/** Each option's default, and the rule that it must keep. A default of undefined leaves it off. */
export type Defaults<Values> = { readonly [Name in keyof Values]-?: readonly [Values[Name], Rule] };

/** The checked value of each option in `defaults`. */
export function withDefaults<Values>(op: string, given: Partial<Values>, defaults: Defaults<Values>): Values {
  const entries = (Object.keys(defaults) as (keyof Values & string)[]).map((name) => {
    const [fallback, rule] = defaults[name];
    const value = given[name] ?? fallback;
    return [name, value === undefined ? undefined : checked(op, name, value, rule)];
  });
  return Object.fromEntries(entries) as Values;
}
