import semver from 'semver';
import { z } from 'zod';

const UNITS: Record<string, number> = { '': 1, kB: 1e3, MB: 1e6, GB: 1e9, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const SIZE = /^(\d+(?:\.\d+)?) ?([kMG]B?|)$/;

const size = z
  .string()
  .regex(SIZE, 'expected a size such as 35MB (powers of 1000) or 35M (powers of 1024)')
  .transform((text) => {
    const [, amount, unit] = SIZE.exec(text) as RegExpExecArray;
    return Math.floor(Number(amount) * UNITS[unit]);
  });

const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const table = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value).default({});
const strings = list(z.string());
const variables = table(z.union([z.string(), z.number()]).transform(String));

const layer = z.strictObject({ include: strings, set: variables });

const platform = z.strictObject({
  /** What a binary may link without bundling it. */
  systemLibraries: strings,
  /** The newest symbol version that a binary may ask of the system, such as `GLIBC: '2.34'`. */
  symbolVersions: table(z.string()),
  /** Limits on an install of the main package, with all that it depends on. */
  install: z.strictObject({ disk: size, download: size }).optional(),
});

const step = z.strictObject({
  name: z.string().regex(/^.+$/, 'expected one line'),
  run: z.string(),
  /** A switch that must be on. */
  if: z.string().optional(),
  /** A failed build is an error in a report, and a failed test is a failure. */
  kind: z.enum(['build', 'test']).default('test'),
});

const job = z.strictObject({ pipeline: z.string(), layers: strings, everyNode: z.boolean().default(false) });

const matrix = z.strictObject({
  baseBranch: z.string().default('main'),
  nightlyBranch: z.string().default('main'),
  releaseBranches: z.string().default('release/**'),
  imageLabel: z.string().default('push-image'),
  change: list(job),
  labelled: table(z.array(job)),
  nightly: list(job),
  release: list(job),
  /** Slow jobs that a workflow asks for by name, and that publish nothing. */
  extended: list(job),
});

const packages = z.strictObject({
  /** The package that most users install. */
  main: z.string().optional(),
  /** A module that is run in an empty project once `main` is installed there. */
  importTest: z.string().optional(),
  /** Limits on tarballs. The first glob that matches a package's name applies. */
  sizeLimits: table(size),
  /** Files at the root that go into every tarball which has none of that name. */
  sharedFiles: strings,
});

const linter = z.strictObject({ files: z.string(), run: z.string(), conda: z.string().optional() });

const forbidden = z.strictObject({
  /** Globs of packages and of linked libraries. */
  packages: strings,
  libraries: strings,
  /** Globs of the workspace packages that may reach them. */
  except: strings,
});

const nativeComponent = z.strictObject({
  licence: z.string(),
  /** Globs of the names of its shared libraries. One that is compiled in has none. */
  libraries: strings,
  /** The files that must be bundled with it. */
  notices: strings,
});

const licences = z.strictObject({
  file: z.string(),
  allowed: strings,
  /** Licences of npm packages whose manifests do not give an SPDX expression. */
  declared: table(z.string()),
  native: table(nativeComponent),
  allowMissing: strings,
  allowSurplus: strings,
});

const statusRow = z.strictObject({ title: z.string(), workflow: z.string(), job: z.string(), artifacts: z.string() });

const checks = z.strictObject({
  linters: table(linter),
  forbidden: table(forbidden),
  licences: licences.optional(),
  apiSnapshots: z.string().optional(),
  turboTasks: strings,
  status: list(statusRow),
});

const project = z.strictObject({
  run: z.array(z.string()),
  /** Whether npm and pnpm are pointed at the rehearsal's registry. */
  registry: z.boolean().default(true),
  everyNode: z.boolean().default(false),
  /** It runs only when asked for by name. */
  slow: z.boolean().default(false),
});

const rehearsal = z.strictObject({
  verdaccio: z.string(),
  /** npm packages whose programs the projects use. They are installed apart, so they lend a project nothing. */
  tools: strings,
  /** A folder that each project starts as a copy of. */
  template: z.string().optional(),
  projects: table(project),
});

export const configSchema = z.strictObject({
  /** The oldest supported version of each Node.js major. */
  node: z.array(z.string().refine(semver.valid, 'expected a full version such as 22.12.0')).min(1),
  variables,
  layers: table(layer),
  platforms: table(platform),
  pipelines: table(z.array(step)),
  matrix: matrix.prefault({}),
  lockfile: z.strictObject({ releaseUpdates: strings }).prefault({}),
  packages: packages.prefault({}),
  checks: checks.prefault({}),
  rehearsal: rehearsal.optional(),
});

export type Config = z.output<typeof configSchema>;
export type PlatformRules = z.output<typeof platform>;
export type JobTemplate = z.output<typeof job>;
export type PipelineStep = z.output<typeof step>;
export type LicenceRules = z.output<typeof licences>;
export type RehearsalSettings = z.output<typeof rehearsal>;
