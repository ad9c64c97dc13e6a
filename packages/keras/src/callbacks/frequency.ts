import { POSITIVE_COUNT, type Rule } from '@tensorloom/core';

/** After each epoch, or after every so many steps. */
export type Frequency = 'epoch' | number;

export const FREQUENCY: Rule = {
  wording: "'epoch' or a number of steps",
  holds: (value) => value === 'epoch' || POSITIVE_COUNT.holds(value),
};
