import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { defineProcess } from '../../src/api/index.js';

// The default addresses bind every interface.
const UNEXPOSED = ['--metrics-addr=0', '--health-addr=0', '--events-addr='];
const STORAGE = ['--storage-path=$(HOME)', '--storage-addr=127.0.0.1:$(PORT)', '--storage-adv-addr=127.0.0.1:$(PORT)'];
const FLAGS = { source: STORAGE, kustomize: ['--no-remote-bases=true'], helm: [] };

function supplied(name: string): string {
  const { STUCKCHECK_FLUX_CONTROLLERS: folder, STUCKCHECK_FLUX_RELEASE: release = '2.9.0' } = process.env;
  if (!folder) throw new Error('set STUCKCHECK_FLUX_CONTROLLERS; see docs/real-operators.md');
  const path = resolve(folder, release, name);
  if (!existsSync(path)) throw new Error(`${path} is missing; see docs/real-operators.md`);
  return path;
}

export const controller = (name: keyof typeof FLAGS, ...flags: string[]) =>
  defineProcess({
    name: `${name}-controller`,
    command: [supplied(`${name}-controller`), ...flags, ...UNEXPOSED, ...FLAGS[name]],
    env: { RUNTIME_NAMESPACE: 'flux-system' },
  });

/** The release's own definitions, in place of the model's. */
export const definitions = () =>
  readdirSync(supplied('crds'))
    .flatMap((file) => [...parseAllDocuments(readFileSync(join(supplied('crds'), file), 'utf8'))])
    .map((document) => document.toJS())
    .filter((crd) => crd?.kind === 'CustomResourceDefinition');
