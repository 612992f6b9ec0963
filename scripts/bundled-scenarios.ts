import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Scenario } from '../model/world/scenario.js';
import { loadScenario } from '../src/scenario/load.js';

const FOLDER = fileURLToPath(new URL('../scenarios', import.meta.url));

export interface Twin {
  /** As typed on the command line. */
  readonly flags: string;
  load(): Scenario;
}

export interface Bundled {
  readonly name: string;
  readonly file: string;
  /** The `# twin:` lines at the top of the file: flags with which the scenario holds. */
  readonly twins: readonly Twin[];
  load(): Scenario;
}

function twinOf(file: string, flags: string): Twin {
  const values = (flag: string): string[] =>
    [...flags.matchAll(new RegExp(`--${flag} (\\S+)`, 'g'))].map(([, value = '']) => value);
  return { flags, load: () => loadScenario(file, { flux: values('flux')[0], set: values('set') }) };
}

export function bundledScenarios(): Bundled[] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith('.yaml'))
    .sort()
    .map((name) => {
      const file = join(FOLDER, name);
      const twins = [...readFileSync(file, 'utf8').matchAll(/^# twin: (.+)$/gm)].map(([, flags = '']) =>
        twinOf(file, flags),
      );
      return { name: basename(name, '.yaml'), file, twins, load: () => loadScenario(file) };
    });
}
