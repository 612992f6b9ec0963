// Follows what a new user does, from the last commit: a fresh clone, a tarball and a Git URL. It needs the registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const scratch = mkdtempSync(join(tmpdir(), 'stuckcheck-package-'));
const clone = join(scratch, 'clone');

// What npm hands to its scripts would point the npm of another project back at this one.
const inherited = /^npm_(package_|lifecycle_|config_(local_prefix|prefix|allow_scripts)$)/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

function run(cwd: string, program: string, ...args: string[]): string {
  console.log(`$ ${[program, ...args].join(' ')}`);
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function checkInstalled(name: string, source: string): void {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', source);
  const scenario = 'node_modules/stuckcheck/scenarios/blocked-repository.yaml';
  assert.match(run(project, 'node_modules/.bin/stuckcheck', 'check', scenario), /violates eventually-ready/);
  assert.match(run(project, 'node', '--print', "require('stuckcheck/scenario.schema.json').title"), /scenario/);
  const imports = "import { check } from 'stuckcheck'; import { createApiServer } from 'stuckcheck/kubernetes';";
  const script = `${imports} console.log(typeof check, typeof createApiServer);`;
  assert.equal(run(project, 'node', '--input-type=module', '--eval', script), 'function function\n');
}

try {
  run('.', 'git', 'clone', '--quiet', '.', clone);
  assert.match(run(clone, 'npm', 'start'), /Success: stuckcheck found all five/);
  run(clone, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  const tarball = join(scratch, readdirSync(scratch).find((name) => name.endsWith('.tgz')) ?? '');
  console.log(run(clone, 'npx', 'publint', 'run', tarball, '--strict'));
  console.log(run(clone, 'npx', 'attw', tarball, '--profile', 'esm-only'));
  checkInstalled('from-tarball', tarball);
  checkInstalled('from-git', `git+${pathToFileURL(clone)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
