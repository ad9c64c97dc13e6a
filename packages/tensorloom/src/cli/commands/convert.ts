import type * as Tensorloom from '../../index.ts';
import type { CliCommand } from '../command.ts';
import { library, openModel, refuse, withModelFlags, type ModelFlags } from '../models.ts';

type Flags = ModelFlags & { readonly force?: boolean };

const TENSOR_FILE = /\.(npy|npz|safetensors)$/i;
/** Formats that are read and not written. Without this, each would become a folder. */
const READ_ONLY = /\.(h5|hdf5|json|pb|pbtxt|tflite|onnx)$/i;

async function tensorsOf(source: string, isModel: boolean, flags: Flags): Promise<Record<string, Tensorloom.Tensor>> {
  if (!isModel) return (await library()).loadTensors(source, { maxBytes: flags.maxBytes });
  const { variables } = await openModel(source, flags);
  if (variables.length === 0) return refuse('the model must have variables to write, got one with only constants.');
  const named = new Map<string, Tensorloom.Tensor>();
  for (const variable of variables) {
    let name = variable.name;
    for (let count = 1; named.has(name); count++) name = `${variable.name}_${count}`;
    named.set(name, variable);
  }
  return Object.fromEntries(named);
}

/** Gives the name of the format that it wrote. */
async function write(source: string, target: string, flags: Flags): Promise<string> {
  const [tf, formats] = [await library(), await import('@tensorloom/formats')];
  const found = await formats.findContents(await formats.ModelSource.open(source, { maxBytes: flags.maxBytes }));
  const extension = TENSOR_FILE.exec(target)?.[1].toLowerCase();
  if (extension !== undefined) {
    await tf.saveTensors(target, await tensorsOf(source, typeof found !== 'string', flags));
    return extension;
  }
  if (typeof found === 'string') {
    if (/\.keras$/i.test(target)) await refuse(`only layers can become .keras, got tensors (${found}).`);
    await tf.train.saveCheckpoint(target, await tensorsOf(source, false, flags));
    return 'checkpoint';
  }
  const { model } = await openModel(source, flags);
  if (!/\.keras$/i.test(target)) return tf.savedModel.save(model, target).then(() => 'SavedModel');
  if (model instanceof tf.GraphModel) return refuse(`only layers can become .keras, got a ${model.format}.`);
  return model.save(target).then(() => 'Keras');
}

export const convert: CliCommand<Flags> = {
  name: 'convert',
  summary: 'write a model as a SavedModel or a .keras file, or tensors as .npz, .safetensors or a checkpoint',
  configure: (command) =>
    withModelFlags(command)
      .argument('<source>', 'a model, a checkpoint or a file of tensors')
      .argument('<target>', 'a file whose extension names the format; or else a folder, or the prefix of a checkpoint')
      .option('-f, --force', 'replace the target if it exists'),
  async run([source, target], flags) {
    const { gfile } = (await library()).io;
    if (READ_ONLY.test(target))
      await refuse(`the target must be a folder, .keras, .npy, .npz or .safetensors, got '${target}'.`);
    const isTaken = (await gfile.isDirectory(target))
      ? (await gfile.listdir(target)).length > 0
      : (await gfile.exists(target)) || (await gfile.exists(`${target}.index`));
    if (isTaken && !flags.force) await refuse(`the target must be new, got '${target}'. Pass --force to replace it.`);
    const format = await write(source, target, flags);
    return { data: { format, target }, text: `Wrote ${target} (${format}).` };
  },
};
