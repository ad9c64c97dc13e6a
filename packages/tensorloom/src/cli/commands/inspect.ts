import type { SignatureDescription } from '@tensorloom/formats';
import type { CliCommand, Outcome } from '../command.ts';
import { formatType, library, loadOptionsOf, openModel, withModelFlags, type ModelFlags } from '../models.ts';

const count = (number: number): string => number.toLocaleString('en');

function formatSignature([name, signature]: [string, SignatureDescription]): string[] {
  const { inputs, outputs, ops, unsupported, parameters, bytes } = signature;
  const ends = (role: string, types: typeof inputs): string[] =>
    Object.entries(types).map(([key, type]) => `  ${role.padEnd(13)}${key} ${formatType(type)}`.trimEnd());
  const uses = Object.entries(ops).map(([op, times]) => `${op} ${times}`);
  return [
    ...['', name, ...ends('input', inputs), ...ends('output', outputs)],
    `  weights      ${count(parameters)} values, ${count(bytes)} bytes`,
    `  ops          ${uses.join(', ')}`,
    ...(unsupported.length > 0 ? [`  unsupported  ${unsupported.join(', ')}`] : []),
  ];
}

async function describeLayers(source: string, flags: ModelFlags): Promise<SignatureDescription> {
  const [tf, { model, inputs, outputs, variables }] = [await library(), await openModel(source, flags)];
  const ops: Record<string, number> = {};
  for (const { constructor } of model instanceof tf.GraphModel ? [] : model.layers) {
    ops[constructor.name] = (ops[constructor.name] ?? 0) + 1;
  }
  const parameters = variables.reduce((sum, { size }) => sum + size, 0);
  const bytes = variables.reduce((sum, variable) => sum + variable.bytes().length, 0);
  return { inputs, outputs, ops, unsupported: [], parameters, bytes };
}

async function describeTensors(source: string, format: string, { maxBytes }: ModelFlags): Promise<Outcome> {
  const loaded = Object.entries(await (await library()).loadTensors(source, { maxBytes }));
  const tensors = Object.fromEntries(loaded.map(([name, { type }]) => [name, type]));
  const lines = loaded.map(([name, { type }]) => `  ${name} ${formatType(type)}`);
  return { data: { format, tensors }, text: [format, ...lines].join('\n') };
}

export const inspect: CliCommand<ModelFlags> = {
  name: 'inspect',
  summary: "print a model's signatures, ops, sizes and unsupported ops, or the tensors of a file",
  configure: (command) => withModelFlags(command.argument('<source>', 'a file, a folder or a URL')),
  async run([location], flags) {
    await library();
    const formats = await import('@tensorloom/formats');
    const { tags, maxBytes, ...selection } = loadOptionsOf(flags);
    const found = await formats.findContents(await formats.ModelSource.open(location, { maxBytes }));
    if (typeof found === 'string') return describeTensors(location, found, flags);
    const signatures = formats.isGraphFormat(found.format)
      ? formats.describeGraph(await formats.readGraphFile(found, tags), selection)
      : { model: await describeLayers(location, flags) };
    return {
      data: { format: found.format, signatures },
      text: [found.format, ...Object.entries(signatures).flatMap(formatSignature)].join('\n'),
      failed: Object.values(signatures).some(({ unsupported }) => unsupported.length > 0),
    };
  },
};
