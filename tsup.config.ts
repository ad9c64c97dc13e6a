import { defineConfig } from 'tsup';

// One ESM copy: CommonJS users get it through require(esm), so there is only ever one Tensor class.
export default defineConfig({
  entry: ['src/{index,internal}.ts', 'src/cli/main.ts'],
  format: 'esm',
  target: 'node20',
  tsconfig: 'tsconfig.build.json',
  removeNodeProtocol: false,
  sourcemap: true,
  clean: true,
});
