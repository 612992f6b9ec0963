import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { build, type InputOptions } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { bytecodeFile, scriptOf } from '../src/runner/compiled-code.js';
import { JSON_SCHEMAS } from './json-schemas.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const ENTRY_POINTS = {
  cli: 'src/cli/main.ts',
  'pool-worker': 'src/runner/pool-worker.ts',
  index: 'src/api/index.ts',
  kubernetes: 'src/api/kubernetes.ts',
};

/** Each is bundled by itself, and shares no state with the rest. */
const ES_MODULES = ['src/api/vitest.ts', 'src/runner/compiled-code.ts'];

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

const named = (names: readonly string[], file: string): string =>
  `import { createRequire } from 'node:module';
export const { ${names.join(', ')} } = createRequire(import.meta.url)('./${file}.cjs');
`;

/** The ES modules that stand for the bundle. The library is loaded the usual way, as a test runner may have its own. */
const frontsFor = (exportsOf: (entry: string) => string[]): Record<string, string> => ({
  'cli.js': `#!/usr/bin/env node
import { requireCompiled } from './compiled-code.js';
requireCompiled('./cli.cjs');
`,
  'pool-worker.js': `import { requireCompiled } from './compiled-code.js';
export const { work, read } = requireCompiled('./pool-worker.cjs');
`,
  'index.js': named(exportsOf('index'), 'index'),
  'kubernetes.js': named(exportsOf('kubernetes'), 'kubernetes'),
});

/** Writes the package's JavaScript into one flat folder, so that each file finds the worker's beside itself. */
export async function bundle(folder: string): Promise<void> {
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const groups = Object.entries(LAYERS).map(([name, roots]) => ({
    name,
    test: (id: string) => roots.some((root) => id === join(ROOT, root)),
  }));
  const options: InputOptions = {
    cwd: ROOT,
    platform: 'node',
    transform: { target: 'node20' },
    external: declared.filter((name) => !INLINED.includes(name)).map((name) => new RegExp(`^${name}(/|$)`)),
    checks: { ineffectiveDynamicImport: false },
  };
  const { output } = await build({
    ...options,
    input: ENTRY_POINTS,
    output: {
      dir: folder,
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      comments: false,
      codeSplitting: { groups },
    },
  });
  for (const input of ES_MODULES) await build({ ...options, input, output: { dir: folder, comments: false } });

  const chunks = output.filter((file) => file.type === 'chunk');
  const exportsOf = (entry: string): string[] =>
    chunks.find(({ fileName }) => fileName === `${entry}.cjs`)?.exports ?? [];
  for (const [name, code] of Object.entries(frontsFor(exportsOf))) writeFileSync(join(folder, name), code);
  chmodSync(join(folder, 'cli.js'), 0o755);
  for (const { fileName } of chunks) keepBytecode(join(folder, fileName));
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) writeFileSync(join(folder, name), JSON.stringify(schema));
  writeFileSync(join(folder, 'THIRD-PARTY-LICENSES'), licences(chunks.flatMap(({ moduleIds }) => moduleIds)));
}

/** V8 compiles a function only when it is first called, unless it is told otherwise. */
function keepBytecode(file: string): void {
  setFlagsFromString('--no-lazy');
  const script = scriptOf(file);
  // Bytecode is accepted only under the flags with which it was saved.
  setFlagsFromString('--lazy');
  mkdirSync(dirname(bytecodeFile(file)), { recursive: true });
  writeFileSync(bytecodeFile(file), script.createCachedData());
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
