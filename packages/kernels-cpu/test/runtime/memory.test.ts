import { describe, expect, it } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { readElements, uploadElements } from '../loop/sketch.ts';
import { runScenario } from './child.ts';
import { fillPlan } from './plans.ts';

describe('buffers', () => {
  it.each([0, 1, 64, 1025, 200_000, 3_000_000])('hold %i bytes, and so do their copies', (length) => {
    const bytes = Uint8Array.from({ length }, (_, i) => i % 251);
    const original = cpuBackend.upload(bytes);
    const copy = cpuBackend.copy(original);
    cpuBackend.release(original);
    const read = new Uint8Array(length);
    cpuBackend.download(copy, read);
    expect(Buffer.compare(read, bytes)).toBe(0);
  });

  it('are counted until they are released', () => {
    cpuBackend.collect();
    cpuBackend.resetPeak();
    const before = cpuBackend.counters();
    const buffer = cpuBackend.upload(new Uint8Array(4096));
    const liveBytes = before.liveBytes + 4096;
    expect(cpuBackend.counters()).toEqual({
      ...before,
      liveBuffers: before.liveBuffers + 1,
      liveBytes,
      peakBytes: liveBytes,
    });
    cpuBackend.release(buffer);
    expect(cpuBackend.counters()).toEqual({ ...before, pooledBytes: 4096, peakBytes: liveBytes });
  });

  it('cannot be used once released, and a second release harms no other', () => {
    const released = uploadElements([1], 'int32');
    cpuBackend.release(released);
    const successor = uploadElements([2], 'int32');
    cpuBackend.release(released);
    expect(() => readElements(released, 'int32')).toThrow(expect.objectContaining({ code: 'FailedPrecondition' }));
    expect(readElements(successor, 'int32')).toEqual([2]);
  });

  it('must be of this device, and fit their target', () => {
    expect(() => cpuBackend.copy({ memory: { device: 'GPU:0' }, byteLength: 4 })).toThrow('got one on GPU:0');
    expect(() => cpuBackend.download(uploadElements([1], 'int32'), new Uint8Array(3))).toThrow('4 bytes, got 3');
  });

  it('are refused beyond the memory of the machine, and the run leaves nothing behind', () => {
    const before = cpuBackend.counters();
    expect(() => cpuBackend.compile(fillPlan(64, 2 ** 50)).run([])).toThrow(
      expect.objectContaining({ code: 'ResourceExhausted', message: expect.stringContaining(`${2 ** 50} bytes`) }),
    );
    expect(cpuBackend.counters()).toMatchObject({
      liveBytes: before.liveBytes,
      fullCollections: before.fullCollections,
    });
  });

  it('are refused beyond the memory of a container, until garbage makes room', async () => {
    expect(await runScenario('container', '')).toEqual({
      refusal: { code: 'ResourceExhausted', message: expect.stringContaining('with 200 MiB of 240 MiB in use') },
      recovered: 100 * 2 ** 20,
    });
  });
});

describe('a loop that never yields', () => {
  it.each(['forgetful', 'keepsFifty', 'offThread', 'tiny', 'changingSizes'])('stays under 300 MB: %s', async (name) => {
    const { peakMb, liveBuffers, fullCollections, exposesCollector } = await runScenario('memory', name);
    expect(peakMb).toBeLessThan(300);
    expect(liveBuffers).toBeLessThan(100_000);
    expect(fullCollections).toBeLessThan(100);
    expect(exposesCollector).toBe(false);
  });

  it.each(['steps30', 'steps100', 'mixedSteps'])("stays under four times one step's bytes: %s", async (name) => {
    const { growthMb, stepMb } = await runScenario('memory', name);
    expect(growthMb).toBeLessThan(4 * stepMb);
  });

  it('forces no collection if it releases what it makes', async () => {
    expect(await runScenario('memory', 'released')).toMatchObject({ minorCollections: 0, fullCollections: 0 });
  });

  it('forces none after its first steps if it releases at the end of each', async () => {
    const { early, minorCollections, fullCollections } = await runScenario('memory', 'releasedSteps');
    expect(early).toMatchObject({ minorCollections, fullCollections });
  });

  it('returns its memory to the system when asked', async () => {
    const { liveBytes, pooledBytes, remainingMb } = await runScenario('memory', 'collected');
    expect([liveBytes, pooledBytes]).toEqual([0, 0]);
    expect(remainingMb).toBeLessThan(30);
  });
});
