// Runs the tests that @tensorflow/tfjs-core ships in its npm package, on this backend.
//
// usage: pnpm test:suite [PATTERN]
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import Jasmine from 'jasmine';
import { EXCLUSIONS } from './exclusions.ts';

const PACKAGE = join(import.meta.dirname, '../..');
const TFJS = dirname(createRequire(import.meta.url).resolve('@tensorflow/tfjs-core'));
const BUNDLE = join(PACKAGE, '.cache/suite.mjs');

/** The tests import TensorFlow.js's modules by path, so the backend must register with those, not its bundle. */
const ENTRY = `
  import './index.js';
  import './public/chained_ops/register_all_chained_ops.js';
  import './register_all_gradients.js';
  import { useTensorloom } from ${JSON.stringify(join(PACKAGE, 'src/register.ts'))};
  import { setTestEnvs } from './jasmine_util.js';
  useTensorloom();
  setTestEnvs([{ name: 'tensorloom', backendName: 'tensorloom', isDataSync: true }]);
  await import('./tests.js');`;

const resolution: Plugin = {
  name: 'resolution',
  setup(bundler) {
    bundler.onResolve({ filter: /^@tensorflow\/tfjs-core$/ }, () => ({ path: join(TFJS, 'index.js') }));
    bundler.onResolve({ filter: /^(@tensorloom\/|jasmine-core)/ }, ({ path }) => ({ path, external: true }));
  },
};

await build({
  stdin: { contents: ENTRY, resolveDir: TFJS },
  outfile: BUNDLE,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  plugins: [resolution],
  // The package's manifest marks its tests as free of side effects.
  ignoreAnnotations: true,
  keepNames: true,
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  logLevel: 'error',
});

const pattern = new RegExp(process.argv[2] ?? '');
const exclusions = new Map(EXCLUSIONS.flatMap(({ tests, failure }) => tests.map((name) => [name, failure] as const)));
const needed = new Set<string>();
const counts = { passed: 0, excluded: 0, failed: 0 };

/** Without the name and flags of the environment. */
const shorten = (name: string): string => name.replace(/ tensorloom \{.*?\}/g, '');

/** Excluded tests run too, so that the list cannot keep one that passes. */
function count({ fullName, status, failedExpectations }: jasmine.SpecResult): void {
  const name = shorten(fullName);
  if (status === 'passed') counts.passed++;
  if (status !== 'failed') return;
  if (failedExpectations.every(({ message }) => exclusions.get(name)?.test(message))) {
    needed.add(name);
    counts.excluded++;
  } else {
    counts.failed++;
    console.log(`FAILED  ${name}\n        ${failedExpectations[0].message.replaceAll('\n', ' ').slice(0, 300)}`);
  }
}

function reportHooks({ failedExpectations }: { failedExpectations: readonly { message: string }[] }): void {
  for (const { message } of failedExpectations) console.log(`FAILED  outside a test: ${message}`);
  counts.failed += failedExpectations.length;
}

const runner = new Jasmine();
runner.exitOnCompletion = false;
runner.clearReporters();
runner.addReporter({ specDone: count, suiteDone: reportHooks, jasmineDone: reportHooks });
runner.env.configure({ random: false, specFilter: (spec) => pattern.test(shorten(spec.getFullName())) });
await import(pathToFileURL(BUNDLE).href);
await runner.execute();

const needless = [...exclusions.keys()].filter((name) => pattern.test(name) && !needed.has(name));
for (const name of needless) console.log(`NEEDLESS EXCLUSION  ${name}`);
console.log(`${counts.passed} passed, ${counts.excluded} excluded, ${counts.failed} failed.`);
process.exitCode = counts.failed + needless.length > 0 || counts.passed === 0 ? 1 : 0;
