// Programs that must end cleanly, and neither early nor never.
import { once } from 'node:events';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';

const SIZE = 1 << 18;

async function startRuns(count) {
  const { cpuBackend } = await import('../../../src/index.ts');
  const { incrementPlan } = await import('../plans.ts');
  const { readElements, uploadElements } = await import('../../loop/sketch.ts');
  const plan = cpuBackend.compile(incrementPlan(SIZE, 2));
  const inputs = [cpuBackend.upload(new Uint8Array(4 * SIZE)), uploadElements([1], 'float32')];
  const runs = Array.from({ length: count }, () => plan.start(inputs));
  return { done: runs.at(-1).done, read: () => readElements(inputs[0], 'float32').at(-1) };
}

function startWorker(scenario) {
  const source = `import('tsx/esm/api').then(({ register }) => (register(), import('${import.meta.url}')))`;
  return new Worker(source, { eval: true, workerData: scenario, execArgv: [] });
}

const report = (value) => (isMainThread ? console.log(JSON.stringify(value)) : parentPort.postMessage(value));

const SCENARIOS = {
  async waits() {
    const { done, read } = await startRuns(10);
    done.then(() => report(read()));
  },
  async exits() {
    await startRuns(100);
    report('exiting');
    process.exit(0);
  },
  async churns() {
    await startRuns(100);
    const { cpuBackend } = await import('../../../src/index.ts');
    const { fillPlan } = await import('../plans.ts');
    report('churning');
    for (;;) cpuBackend.compile(fillPlan(1 << 20, 64)).run([]);
  },
  // The main thread never loads the addon, so it is left with no user between the rounds.
  async workers() {
    const finish = async (worker) => (await Promise.all([once(worker, 'message'), once(worker, 'exit')]))[0][0];
    const results = await Promise.all(['waits', 'waits', 'exits'].map(startWorker).map(finish));
    const churning = startWorker('churns');
    await once(churning, 'message');
    await churning.terminate();
    report([...results, await finish(startWorker('waits'))]);
  },
};

await SCENARIOS[workerData ?? process.argv[2]]();
