import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import type { JsonObject } from '../src/engine/json.js';
import { ROOT, scratch } from './measure.js';

const documents = (objects: readonly unknown[]): string => objects.map((each) => stringify(each)).join('---\n');

/** `wait-8-releases` with so many releases, each with more in its spec. Gives its cluster folder. */
export function releasesUnderWait(count: number, spec: JsonObject = {}): string {
  const folder = join(scratch, `wait-${count}-${Object.keys(spec).join('-')}`);
  cpSync(join(ROOT, 'bench', 'workloads', 'wait-8-releases'), folder, { recursive: true });
  const file = join(folder, 'apps', 'releases.yaml');
  const [namespace, source, first] = parseAllDocuments(readFileSync(file, 'utf8')).map((each) => each.toJS());
  const template = JSON.stringify({ ...first, spec: { ...first.spec, ...spec } });
  const releases = Array.from({ length: count }, (_, index) =>
    JSON.parse(template.replaceAll('app-1', `app-${index + 1}`)),
  );
  writeFileSync(file, documents([namespace, source, ...releases]));
  return join(folder, 'clusters', 'prod');
}

/** A repository of Kustomizations, each of which depends on the one before it. Gives its cluster folder. */
export function chainOf(length: number): string {
  const folder = join(scratch, `chain-${length}`);
  const write = (path: string, objects: readonly unknown[]): void => {
    mkdirSync(join(folder, path), { recursive: true });
    writeFileSync(join(folder, path, 'objects.yaml'), documents(objects));
  };
  const layers = Array.from({ length }, (_, index) => {
    const name = `layer-${index + 1}`;
    write(name, [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default' } }]);
    return {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name, namespace: 'flux-system' },
      spec: {
        ...{ interval: '10m', path: `./${name}`, prune: true },
        sourceRef: { kind: 'GitRepository', name: 'flux-system' },
        dependsOn: index > 0 ? [{ name: `layer-${index}` }] : undefined,
      },
    };
  });
  write('clusters/prod', layers);
  return join(folder, 'clusters', 'prod');
}
