import { addon } from '../addon.ts';
import { Location, type Issue, type Launch, type Preparation } from '../program/program.ts';
import type { Gpu } from './gpu.ts';

function issueOf(gpu: Gpu, { blocks, threads, words }: Launch, kernel: number): Issue {
  // The first word points at the others, which are the kernel's one parameter.
  const block = BigInt64Array.from([0, ...words], (word) => (word instanceof Location ? 0n : BigInt(word)));
  block[0] = BigInt(addon().addressOf(block) + 8);
  const halves = new Uint32Array(block.buffer);
  const places = words.flatMap((word, index) => (word instanceof Location ? [{ word, half: 2 * index + 2 }] : []));
  return (slots) => {
    for (const { word, half } of places) {
      const address = word.addressIn(slots);
      halves[half] = address;
      halves[half + 1] = address / 2 ** 32;
    }
    gpu.driver.call('cuLaunchKernel', kernel, blocks, 1, 1, threads, 1, 1, 0, gpu.stream, block, 0);
  };
}

export function loadLaunches({ gpu, defer }: Preparation, launches: readonly Launch[]): Issue[] {
  const codes = launches.map(({ code }) => code);
  const kernels = gpu.kernels.acquire(codes);
  defer(() => gpu.kernels.release(codes));
  return launches.map((launch, index) => issueOf(gpu, launch, kernels[index]));
}
