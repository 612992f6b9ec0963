import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SETTINGS_FILE } from '../../scenario/find-scenarios.js';
import { fileError } from '../../scenario/input-error.js';
import { readText } from '../../scenario/read-text.js';

const FLUX_OBJECT = /^\W*apiVersion\W+[a-z]+\.(toolkit|extensions)\.fluxcd\.io\//m;
const FLUX_KUSTOMIZATION = /^\W*apiVersion\W+kustomize\.toolkit\.fluxcd\.io\//m;
const OVERLAY = /^kustomization\.ya?ml$/;

export function yamlFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return /\.ya?ml$/.test(path) && entry.name !== SETTINGS_FILE ? [path] : [];
    const descends = entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name);
    return descends ? yamlFilesIn(path) : [];
  });
}

/** Whether a folder is a cluster's. The `scenarios` in it, and the manifests that they name, are no sign of that. */
export function isClusterFolder(folder: string, scenarios: readonly string[]): boolean {
  const written = scenarios.map((file) => readText(file)).join('\n');
  try {
    const files = yamlFilesIn(folder).filter((file) => !scenarios.includes(file));
    if (basename(dirname(resolve(folder))) === 'clusters' && files.length > 0) return true;
    const isAlone = scenarios.length === 0;
    if (existsSync(join(folder, 'flux-system', isAlone ? '.' : 'gotk-sync.yaml'))) return true;
    return files.some((file) => {
      if (written.includes(basename(file))) return false;
      if (OVERLAY.test(basename(file)) && (isAlone || resolve(dirname(file)) === resolve(folder))) return true;
      return (isAlone ? FLUX_OBJECT : FLUX_KUSTOMIZATION).test(readFileSync(file, 'utf8'));
    });
  } catch (error) {
    throw fileError(error, (error as NodeJS.ErrnoException).path ?? folder);
  }
}
