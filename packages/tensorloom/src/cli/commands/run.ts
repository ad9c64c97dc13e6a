import type { CliCommand } from '../command.ts';
import {
  inputsFrom,
  library,
  openModel,
  withInputFlags,
  withModelFlags,
  type InputFlags,
  type ModelFlags,
} from '../models.ts';

/** JSON has no NaN or infinity, and would print null. */
function spelled(values: unknown): unknown {
  if (Array.isArray(values)) return values.map(spelled);
  return typeof values === 'number' && !Number.isFinite(values) ? String(values) : values;
}

export const run: CliCommand<ModelFlags & InputFlags & { readonly out?: string }> = {
  name: 'run',
  summary: 'run a model once, and print or save its outputs',
  configure: (command) =>
    withModelFlags(withInputFlags(command.argument('<model>', 'a file, a folder or a URL'))).option(
      '-o, --out <file>',
      'write the outputs to an .npz or .safetensors file, in place of printing their values',
    ),
  async run([source], flags) {
    const model = await openModel(source, flags);
    const outputs = await model.run(await inputsFrom(flags, model));
    if (flags.out !== undefined) await (await library()).saveTensors(flags.out, outputs);
    const entries = Object.entries(outputs);
    const described = entries.map(([name, tensor]) => [
      name,
      { ...tensor.type, values: flags.out === undefined ? spelled(tensor.array()) : undefined },
    ]);
    const printed = entries.map(([name, tensor]) => `${name}: ${tensor.toString()}`).join('\n');
    return { data: { outputs: Object.fromEntries(described) }, text: flags.out ? `Wrote ${flags.out}.` : printed };
  },
};
