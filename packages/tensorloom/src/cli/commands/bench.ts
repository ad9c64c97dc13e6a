import type { Tensor } from '../../index.ts';
import type { CliCommand } from '../command.ts';
import {
  formatType,
  inputsFrom,
  library,
  namedValue,
  openModel,
  positiveNumber,
  refuse,
  repeated,
  withInputFlags,
  withModelFlags,
  type InputFlags,
  type ModelFlags,
  type OpenModel,
} from '../models.ts';

interface Flags extends ModelFlags, InputFlags {
  readonly shape?: string[];
  readonly seconds: number;
  readonly concurrency: number;
}

/** The inputs that were given, and made-up ones for the rest. An open batch is 1. */
async function completeInputs(model: OpenModel, flags: Flags): Promise<Record<string, Tensor>> {
  const tf = await library();
  const inputs = await inputsFrom(flags, model);
  const shapes = new Map(await Promise.all((flags.shape ?? []).map((text) => namedValue(text, model))));
  const stranger = [...shapes.keys()].find((name) => !(name in model.inputs));
  if (stranger !== undefined)
    await refuse(`--shape must name one of [${Object.keys(model.inputs).join(', ')}], got '${stranger}'.`);
  for (const [name, { dtype, shape }] of Object.entries(model.inputs)) {
    if (name in inputs || name.replace(/:0$/, '') in inputs) continue;
    const given = shapes.get(name)?.split(',').filter(Boolean).map(Number);
    const dims = given ?? shape?.map((dim, axis) => (dim < 0 && axis === 0 ? 1 : dim));
    if (dims === undefined || dims.includes(-1)) {
      return refuse(`'${name}' must have a known shape, got ${formatType({ dtype, shape })}. Pass --shape or --input.`);
    }
    const filler = tf.constant(dtype === 'string' ? 'text' : 1, { dtype });
    inputs[name] = /float/.test(dtype) ? tf.random.uniform(dims, { dtype: dtype as 'float32' }) : tf.fill(dims, filler);
  }
  return inputs;
}

export const bench: CliCommand<Flags> = {
  name: 'bench',
  summary: 'time loading and running a model',
  configure: (command) =>
    withModelFlags(withInputFlags(command.argument('<model>', 'a file, a folder or a URL')))
      .option('--shape <name=dims>', 'the shape of a made-up input, such as 8,224,224,3; may be repeated', repeated)
      .option('--seconds <n>', 'how long to run', positiveNumber, 2)
      .option('--concurrency <n>', 'how many calls are in flight', positiveNumber, 1),
  async run([source], flags) {
    const tf = await library();
    const loading = performance.now();
    const model = await openModel(source, flags);
    const loadMs = performance.now() - loading;
    const inputs = await completeInputs(model, flags);
    const timeOne = async (): Promise<number> => {
      const start = performance.now();
      tf.dispose(await model.run(inputs));
      return performance.now() - start;
    };
    const firstMs = await timeOne();
    const [times, start] = [[] as number[], performance.now()];
    const client = async (): Promise<void> => {
      do times.push(await timeOne());
      while (performance.now() < start + 1000 * flags.seconds);
    };
    await Promise.all(Array.from({ length: Math.ceil(flags.concurrency) }, client));
    const perSecond = (1000 * times.length) / (performance.now() - start);
    times.sort((a, b) => a - b);
    const [medianMs, p99Ms] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)]);
    const types = Object.entries(inputs).map(([name, { type }]) => [name, type] as const);
    const lines = [
      ...types.map(([name, type]) => `input      ${name} ${formatType(type)}`),
      `load       ${loadMs.toFixed(1)} ms`,
      `first run  ${firstMs.toFixed(1)} ms`,
      `run        ${medianMs.toFixed(3)} ms median, ${p99Ms.toFixed(3)} ms at the 99th percentile`,
      `rate       ${perSecond.toFixed(1)} a second, over ${times.length} runs on ${tf.config.getThreads()} threads`,
    ];
    const data = { inputs: Object.fromEntries(types), loadMs, firstMs, medianMs, p99Ms, perSecond, runs: times.length };
    return { data, text: lines.join('\n') };
  },
};
