import { expect } from 'vitest';

export function expectSameOutcome(actual, wanted, label = '') {
  for (const part of ['weights', 'figures']) {
    expect(actual[part], label).toHaveLength(wanted[part].length);
    const errors = wanted[part].map(
      (value, index) => Math.abs(actual[part][index] - value) / Math.max(1, Math.abs(value)),
    );
    expect(Math.max(...errors), `${label}: ${part}`).toBeLessThanOrEqual(1e-5);
  }
}

export function expectSameOutcomes(actual, wanted) {
  for (const name of Object.keys(wanted)) expectSameOutcome(actual[name], wanted[name], name);
}

/** What `variableModes` gives for two replicas. */
export const MODES_OF_TWO = {
  'auto sum': { copies: [13, 13], read: 13 },
  'auto mean': { copies: [11.5, 11.5], read: 11.5 },
  'auto only_first_replica': { copies: [11, 11], read: 11 },
  'on_write sum': { copies: [13, 13], read: 13 },
  'on_write mean': { copies: [11.5, 11.5], read: 11.5 },
  'on_write only_first_replica': { copies: [11, 11], read: 11 },
  'on_read sum': { copies: [11, 2], read: 13 },
  'on_read mean': { copies: [11, 12], read: 11.5 },
  'on_read only_first_replica': { copies: [11, 12], read: 11 },
  'none sum': { copies: [11, 12], read: null },
  'none mean': { copies: [11, 12], read: null },
  'none only_first_replica': { copies: [11, 12], read: null },
};
