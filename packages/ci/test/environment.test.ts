import { describe, expect, test } from 'vitest';
import { isOn, loadConfig, parseConfig, resolveEnvironment } from '../src/index.ts';

const config = parseConfig(`
node: [20.19.0, 22.12.0]
variables: { ARGS: '', LABEL: '', FAST: 0 }
layers:
  linux: { set: { ARGS: --linux, LABEL: 'node-\${TLCI_NODE}' } }
  tpu: { include: [linux], set: { ARGS: '\${ARGS} --tpu' } }
  cache: { set: { ARGS: '\${ARGS} --cache', TLCI_CACHE: read } }
  release: { set: { TLCI_CHANNEL: release, TLCI_CACHE: 'off' } }
  misspelt: { set: { ARG: x } }
  careless: { set: { ARGS: '\${ARG}' } }
  loop: { include: [loop] }
`);

describe('layers', () => {
  test('apply after those they include, and in order', () => {
    expect(resolveEnvironment(config, ['tpu', 'cache']).ARGS).toBe('--linux --tpu --cache');
    expect(resolveEnvironment(config, ['cache', 'tpu']).ARGS).toBe('--linux --tpu');
  });

  test("give way to the caller's variables, but keep what they derived", () => {
    const environment = resolveEnvironment(config, ['node22', 'linux'], { TLCI_NODE: '20', HOME: '/home' });
    expect(environment).toMatchObject({ TLCI_NODE: '20', LABEL: 'node-22' });
    expect(environment).not.toHaveProperty('HOME');
  });

  test('turn a switch on only with 1', () => {
    const states = ['1', 'true', '01', ''].map((FAST) => isOn(resolveEnvironment(config, [], { FAST }), 'FAST'));
    expect(states).toEqual([true, false, false, false]);
  });

  test.each([
    [['linx'], {}, /no layer named 'linx'. Choose from node20, node22, linux/],
    [['constructor'], {}, /no layer named/],
    [['misspelt'], {}, /layer misspelt uses ARG, which is not declared/],
    [['careless'], {}, /layer careless uses ARG, which is not declared/],
    [['loop'], {}, /includes itself: loop > loop/],
    [[], { TLCI_CHACHE: 'off' }, /caller's environment uses TLCI_CHACHE/],
    [[], { TLCI_CACHE: 'some' }, /no cache mode named 'some'/],
    [['release', 'cache'], {}, /release uses no cache, got TLCI_CACHE=read/],
  ])('refuse %j with %j', (layers, caller, error) => {
    expect(() => resolveEnvironment(config, layers, caller)).toThrow(error);
  });
});

describe('the config file', () => {
  test.each([
    ['node: [20.19.0]\nlayer: {}', /Unrecognized key: "layer"/],
    ['node: [20.19.0]\nlayers: { a: { sets: {} } }', /layers\.a: Unrecognized key: "sets"/],
    ['node: [v]', /node\.0: expected a full version/],
    ['node: [20.19.0]\npackages: { sizeLimits: { a: big } }', /sizeLimits\.a: expected a size/],
    ['node: [', /is not YAML/],
    ['', /is not valid/],
  ])('may not be %j', (text, error) => {
    expect(() => parseConfig(text)).toThrow(error);
  });

  test('gives sizes in powers of 1000 or of 1024', () => {
    const { packages } = parseConfig('node: [20.19.0]\npackages: { sizeLimits: { a: 1.5MB, b: 2k } }');
    expect(packages.sizeLimits).toEqual({ a: 1_500_000, b: 2048 });
  });

  test("of this repository gives each cache layer Turborepo's mode", async () => {
    const own = (await loadConfig(import.meta.dirname)).config;
    const modeOf = (layer) => resolveEnvironment(own, ['linux_x86_cuda', layer]).TURBO_CACHE;
    expect(['public_cache', 'nightly', 'release'].map(modeOf)).toEqual([
      'local:rw,remote:r',
      'local:rw,remote:rw',
      'local:,remote:',
    ]);
  });
});
