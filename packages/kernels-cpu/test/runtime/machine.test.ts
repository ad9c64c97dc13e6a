import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadAddon } from '../../src/addon.ts';
import { cpuQuota, maxInstructionSet } from '../../src/machine.ts';

function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), 'tensorloom-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

describe('the CPU quota', () => {
  it('is the tightest of a version 2 group and those above it', () => {
    const root = folderWith({
      'proc/self/cgroup': '0::/pod/app\n',
      'sys/fs/cgroup/cpu.max': '800000 100000\n',
      'sys/fs/cgroup/pod/cpu.max': '150000 100000\n',
      'sys/fs/cgroup/pod/app/cpu.max': 'max 100000\n',
    });
    expect(cpuQuota(root)).toBe(1.5);
  });

  it.each([
    ['300000', 3],
    ['-1', Infinity],
  ])('is read from a version 1 quota of %s', (quota, cpus) => {
    const root = folderWith({
      'proc/self/cgroup': '3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': `${quota}\n`,
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    });
    expect(cpuQuota(root)).toBe(cpus);
  });

  it('is unlimited without control groups', () => {
    expect(cpuQuota(folderWith({}))).toBe(Infinity);
  });
});

describe('loading', () => {
  it('looks only in the folder that TENSORLOOM_NATIVE_DIR names', () => {
    vi.stubEnv('TENSORLOOM_NATIVE_DIR', folderWith({}));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(loadAddon).toThrow(/there is no .*tensorloom\.node/);
  });

  it('refuses an unknown cap on the instruction set', () => {
    vi.stubEnv('TENSORLOOM_MAX_ISA', 'mmx');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(maxInstructionSet).toThrow('TENSORLOOM_MAX_ISA must be avx2 or baseline, got mmx.');
  });
});
