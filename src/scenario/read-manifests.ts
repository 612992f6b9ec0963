import { isAbsolute, join } from 'node:path';
import type { KubeObject } from '../../model/kubernetes/object.js';
import type { SourceLocation } from '../../model/world/scenario.js';
import { Field } from './field.js';
import { InputError } from './input-error.js';
import { readText } from './read-text.js';
import { MAX_DEPTH, readYaml, tooDeep } from './read-yaml.js';

export interface LocatedManifest {
  readonly manifest: KubeObject;
  readonly location: SourceLocation | undefined;
}

/** The group of kustomize's own files, which are no objects and need no name. */
export const KUSTOMIZE_CONFIG = 'kustomize.config.k8s.io';

/** Reads MANIFESTS: manifests, `kind: List`s, and paths from `folder`. Each file is read once. */
export class ManifestReader {
  private readonly files = new Map<string, LocatedManifest[]>();

  constructor(private readonly folder: string) {}

  read(field: Field, depth = 0): LocatedManifest[] {
    if (depth > MAX_DEPTH) throw tooDeep(field.mark);
    if (Array.isArray(field.value)) return field.list().flatMap((item) => this.read(item, depth + 1));
    return typeof field.value === 'string' ? this.file(field) : manifestsIn(field);
  }

  private file(field: Field): LocatedManifest[] {
    const path = field.text();
    if (path.includes('\n')) field.fail('must be manifests or a path, not a block of text');
    const file = isAbsolute(path) ? path : join(this.folder, path.replaceAll('\\', '/'));
    const manifests =
      this.files.get(file) ??
      readYaml(textOf(file, field), file).flatMap(({ value, line }) => manifestsIn(new Field(value, { file, line })));
    this.files.set(file, manifests);
    return manifests;
  }
}

function textOf(file: string, reference: Field): string {
  try {
    return readText(file === '-' ? './-' : file);
  } catch (error) {
    if (error instanceof InputError) reference.fail(error.message);
    throw error;
  }
}

function manifestsIn(field: Field, depth = 0): LocatedManifest[] {
  if (depth > MAX_DEPTH) throw tooDeep(field.mark);
  if (Array.isArray(field.value)) return field.list().flatMap((item) => manifestsIn(item, depth + 1));
  if (!field.isMapping) field.expected('a manifest, with apiVersion, kind and metadata');
  const kind = field.get('kind').text();
  if (kind === 'List' || (kind.endsWith('List') && Array.isArray(field.get('items').value))) {
    const items = field.get('items').list();
    return items.flatMap((item) => manifestsIn(item, depth + 1));
  }
  return [{ manifest: readManifest(field), location: field.location }];
}

function readManifest(field: Field): KubeObject {
  const apiVersion = field.get('apiVersion').text();
  if (!/^([^/\s]+\/)?[^/\s]+$/.test(apiVersion)) field.get('apiVersion').expected('GROUP/VERSION, or v1');
  if (!/^[A-Za-z][\w-]*$/.test(field.get('kind').text())) field.get('kind').expected('one word, such as Secret');
  const manifest = field.json() as KubeObject;
  const metadata = field.get('metadata');
  if (apiVersion.startsWith(`${KUSTOMIZE_CONFIG}/`)) {
    return { ...manifest, metadata: { ...manifest.metadata, name: manifest.metadata?.name ?? 'kustomization' } };
  }
  if (!metadata.isMapping) metadata.expected('a mapping with a name');
  for (const key of ['labels', 'annotations']) metadata.get(key).entries();
  for (const key of ['finalizers', 'ownerReferences', 'managedFields']) metadata.get(key).list();
  const { namespace, ...rest } = manifest.metadata;
  const name = readName(metadata.get('name'));
  if (namespace === undefined || namespace === null || namespace === '')
    return { ...manifest, metadata: { ...rest, name } };
  return { ...manifest, metadata: { ...manifest.metadata, name, namespace: readName(metadata.get('namespace')) } };
}

function readName(field: Field): string {
  const name = field.text();
  return name.includes('/') ? field.fail('cannot contain "/"') : name;
}
