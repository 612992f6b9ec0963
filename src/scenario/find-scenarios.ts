import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from './input-error.js';
import { readText } from './read-text.js';

/** A cluster's settings look like a scenario, but have no timeline. */
export const SETTINGS_FILE = 'stuckcheck.yaml';

// Judged by the text, so that a scenario with a mistake in it is an error and is not passed over as a manifest.
const SCENARIO_LIKE = /apiVersion["']?\s*:\s*["']?stuckcheck\/|^kind:\s*["']?Scenario\b|^timeline:/m;

/** The scenario files in a folder and those under it, by name. Manifests beside them are left out. */
export function findScenarios(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return findScenarios(path);
    const isYaml = (entry.isFile() || entry.isSymbolicLink()) && /\.ya?ml$/i.test(entry.name);
    const sign = entry.name === SETTINGS_FILE ? /^timeline:/m : SCENARIO_LIKE;
    return isYaml && sign.test(readText(path)) ? [path] : [];
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw fileError(error, folder);
  }
}
