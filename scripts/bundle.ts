import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Metafile, type Plugin } from 'esbuild';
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

// Inlined CommonJS asks for other modules with require.
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);\n";

/** Under Node, XState is CommonJS either way. To import it is to have it scanned for names first, which takes 20 ms. */
const requiringXState: Plugin = {
  name: 'require-xstate',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^xstate$/ }, ({ path, namespace }) =>
      namespace === 'required' ? { path, external: true } : { path, namespace: 'required' },
    );
    onLoad({ filter: /^xstate$/, namespace: 'required' }, () => ({
      contents: `export const { ${Object.keys(xstate).join(', ')} } = require('xstate');`,
    }));
  },
};

/** Writes the package's JavaScript into one flat folder, so that each file finds the worker's beside itself. */
export async function bundle(folder: string): Promise<void> {
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: declared.filter((name) => !INLINED.includes(name)),
    plugins: [requiringXState],
    metafile: true,
    logLevel: 'warning',
  });
  for (const file of Object.keys(metafile.outputs).map((output) => resolve(ROOT, output))) {
    const code = readFileSync(file, 'utf8');
    if (code.includes('var __require = ')) writeFileSync(file, REQUIRE + code);
  }
  chmodSync(join(folder, 'cli.js'), 0o755);
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) writeFileSync(join(folder, name), JSON.stringify(schema));
  writeFileSync(join(folder, 'THIRD-PARTY-LICENSES'), licences(metafile));
}

function licences({ inputs }: Metafile): string {
  const folders = new Set(
    Object.keys(inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled, and has no licence file to go with it`);
    return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(ROOT, folder, file), 'utf8').trim()}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}
