// npm runs this when it installs the repository from a git URL. It builds `tensorloom` and all that it depends on into
// bundle/, which the root manifest points to. pnpm runs it too, as it installs the workspace, and needs none of that.
import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import process from 'node:process';

if (basename(process.env.npm_execpath ?? '') === 'npm-cli.js') {
  const { status } = spawnSync('npm run setup && .ci/cli bundle bundle', { shell: true, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
