// Installs the dependencies if any is missing. It is JavaScript because nothing that runs TypeScript is there yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { dependencies, devDependencies } = read('package.json');
const locked = existsSync('package-lock.json') ? read('package-lock.json').packages : {};

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  if (!existsSync(`${folder}/package.json`)) return false;
  return !locked[folder] || read(`${folder}/package.json`).version === locked[folder].version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing dependencies...');
  // The npm that called this hands its own options down, and some would send the packages elsewhere or nowhere.
  const options = '--no-save --include=dev --ignore-scripts --no-audit --no-fund --global=false --dry-run=false';
  const { status } = spawnSync(`npm install ${options} --json=false --loglevel=error`, {
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}
