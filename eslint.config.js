import eslint from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What the source of each package may import from the others. */
const PACKAGE_IMPORTS = {
  ci: [],
  core: [],
  ops: ['core'],
  gradients: ['core', 'ops'],
  'kernels-cpu': ['core'],
  'kernels-cuda': ['core', 'kernels-cpu'],
  formats: ['core', 'ops'],
  data: ['core', 'ops', 'formats'],
  distribute: ['core', 'ops', 'gradients'],
  trees: ['core', 'ops', 'formats'],
  keras: ['core', 'ops', 'gradients', 'formats'],
  'tfjs-backend': ['core', 'ops', 'formats', 'kernels-cpu'],
  tensorloom: ['core', 'ops', 'gradients', 'kernels-cpu', 'formats', 'data', 'keras', 'distribute', 'trees'],
};

/** The floors of `core`, lowest first. Each imports only those before it. */
const CORE_FLOORS = [
  'errors',
  'tensor',
  'files',
  'registry',
  'graph',
  'primitives',
  'compiler',
  'device',
  'profiler',
  'context',
  'function',
];

function restrictImports(files, patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

function packagePatterns(name) {
  const allowed = PACKAGE_IMPORTS[name].map((other) => `@tensorloom/${other}`);
  return [
    {
      regex: `^(?!(${allowed.join('|')})(/internal)?$)(tensorloom$|@tensorloom/)`,
      message: `Imports run one way: ${name} may import ${allowed.join(', ') || 'no other package'}.`,
    },
    { regex: '^(\\.\\./)+[^/]+/(src|dist)/', message: 'Import another package by its name.' },
  ];
}

function floorRule(floor, level) {
  const above = CORE_FLOORS.slice(level + 1);
  // A floor's own files may share a name with a higher floor, so only paths that leave the floor count.
  const isFile = floor === 'errors';
  const leaving = isFile ? '\\./' : '(\\.\\./)+';
  const pattern = {
    regex: `^${leaving}(${['index\\.ts$', ...above.map((name) => `${name}/`)].join('|')})`,
    message: `A floor imports only those before it: ${CORE_FLOORS.join(' < ')}.`,
  };
  return restrictImports(
    [`packages/core/src/${floor}${isFile ? '.ts' : '/**'}`],
    [...packagePatterns('core'), pattern],
  );
}

export default defineConfig(
  globalIgnores(['**/dist', '**/.cache', 'packages/*/build', 'bundle', 'build_output']),
  eslint.configs.recommended,
  typescript.configs.strict,
  typescript.configs.stylistic,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      // Over a typed array, an indexed loop is the fast one.
      '@typescript-eslint/prefer-for-of': 'off',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
    },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  Object.keys(PACKAGE_IMPORTS).map((name) => restrictImports([`packages/${name}/src/**`], packagePatterns(name))),
  CORE_FLOORS.map(floorRule),
);
