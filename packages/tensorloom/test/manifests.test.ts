import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const manifest = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
const [root, own] = [manifest('../../../package.json'), manifest('../package.json')];

test('the root manifest, which a git install uses, leads to the same files as this package does', () => {
  const entries = ({ name, main, types, exports, bin }) => JSON.stringify({ name, main, types, exports, bin });
  expect(entries(root).replaceAll('./bundle/', './')).toBe(entries(own));
});

test('the root manifest has no dependencies, which `pnpm --filter tensorloom add` would give it', () => {
  expect(root).not.toHaveProperty('dependencies');
});
