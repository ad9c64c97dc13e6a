import { checked, type Rule } from '@tensorloom/core';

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
