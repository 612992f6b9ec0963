import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'rolldown';
import * as xstate from 'xstate';
import manifest from '../package.json' with { type: 'json' };
import { JSON_SCHEMAS } from './json-schemas.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const ENTRY_POINTS = {
  cli: 'src/cli/main.ts',
  'pool-worker': 'src/runner/pool-worker.ts',
  index: 'src/api/index.ts',
  vitest: 'src/api/vitest.ts',
  kubernetes: 'src/api/kubernetes.ts',
};

/** Every run loads these, and one file loads several times faster than their many. The rest stay imports. */
const INLINED = [
  '@exodus/bytes',
  'commander',
  'diff',
  'fastest-levenshtein',
  'ignore',
  'p-limit',
  'picocolors',
  'picomatch',
  'semver',
  'yaml',
  'zod',
];

/**
 * Node pays for each file and for each import between two files. So each of these modules, with all that it imports,
 * is one file, less what is in an earlier one. What few runs need is split as the bundler sees fit.
 */
const LAYERS = {
  runner: ['src/cli/run-action.ts', 'src/runner/pool.ts', 'src/runner/run-job.ts', 'src/secrets/messages.ts'],
  engine: ['src/custom/plain/investigation.ts'],
  definitions: ['src/custom/definitions.ts'],
  scenarios: ['src/scenario/load.ts'],
  models: ['src/analysis/analyse.ts'],
};

/** Short names are quicker to parse. Lines and the names of functions stay, so that a stack trace can be read. */
const MINIFY = { compress: false, mangle: { keepNames: true }, codegen: { removeWhitespace: false, asciiOnly: true } };

const REQUIRED = '\0required-xstate';

/** Under Node, XState is CommonJS either way. To import it is to have it scanned for names first, which takes 20 ms. */
const requiringXState: Plugin = {
  name: 'require-xstate',
  resolveId: {
    filter: { id: /^xstate$/ },
    handler: (id, importer) => (importer === REQUIRED ? { id, external: true } : REQUIRED),
  },
  load: {
    filter: { id: new RegExp(REQUIRED) },
    handler: () => `export const { ${Object.keys(xstate).join(', ')} } = require('xstate');`,
  },
};

/** Writes the package's JavaScript into one flat folder, so that each file finds the worker's beside itself. */
export async function bundle(folder: string): Promise<void> {
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const imported = declared.filter((name) => name !== 'xstate' && !INLINED.includes(name));
  const groups = Object.entries(LAYERS).map(([name, roots]) => ({
    name,
    test: (id: string) => roots.some((root) => id === join(ROOT, root)),
  }));
  const { output } = await build({
    cwd: ROOT,
    input: ENTRY_POINTS,
    platform: 'node',
    transform: { target: 'node20' },
    external: imported.map((name) => new RegExp(`^${name}(/|$)`)),
    checks: { ineffectiveDynamicImport: false },
    plugins: [requiringXState],
    output: { dir: folder, format: 'esm', comments: false, minify: MINIFY, codeSplitting: { groups } },
  });
  chmodSync(join(folder, 'cli.js'), 0o755);
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) writeFileSync(join(folder, name), JSON.stringify(schema));
  const modules = output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  writeFileSync(join(folder, 'THIRD-PARTY-LICENSES'), licences(modules));
}

function licences(modules: readonly string[]): string {
  const folders = new Set(modules.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled, and has no licence file to go with it`);
    return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}
