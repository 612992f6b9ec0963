import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import type { Manifests } from '../../../model/world/action.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { Field } from '../field.js';
import { InputError, refuse } from '../input-error.js';
import { KUSTOMIZE_CONFIG } from '../kinds.js';
import { readText } from '../read-text.js';
import { readYaml } from '../read-yaml.js';
import { originalOf, parse } from './parse.js';
import { text } from './scalars.js';
import { type LocatedManifest, scope } from './scope.js';
import { compact, convert, same } from './shapes.js';

const NOT_A_MANIFEST = 'must be a manifest, with apiVersion, kind and metadata';

const matching = (what: string, pattern: RegExp) => z.string(`must be ${what}`).regex(pattern, `must be ${what}`);
const name = convert(text, (written) => (written.includes('/') ? refuse('cannot contain "/"') : written), same);
const anyMapping = z.record(z.string(), z.unknown()).optional();
const anyList = z.array(z.unknown()).optional();
const METADATA = {
  name,
  namespace: z.preprocess((written) => (written === '' ? undefined : written), name.optional()),
  ...{ labels: anyMapping, annotations: anyMapping },
  ...{ finalizers: anyList, ownerReferences: anyList, managedFields: anyList },
};

const TYPE = {
  kind: matching('one word, such as Secret', /^[A-Za-z][\w-]*$/),
  apiVersion: matching('GROUP/VERSION, or v1', /^([^/\s]+\/)?[^/\s]+$/),
};
const KUSTOMIZE_FILE = z.object(TYPE);
const OBJECT = z.object({ ...TYPE, metadata: z.object(METADATA, 'must be a mapping with a name') }, NOT_A_MANIFEST);

function manifestsIn(field: Field): LocatedManifest[] {
  if (Array.isArray(field.value)) return field.items().flatMap(manifestsIn);
  const [kind, items] = [String(field.get('kind').value), field.get('items')];
  if (kind === 'List' && !items.present) return [];
  if (kind === 'List' || (kind.endsWith('List') && Array.isArray(items.value))) return manifestsIn(items);
  return [
    {
      manifest: readManifest(field, field.json()),
      sent: () => readManifest(field, field.sent()),
      location: field.location,
    },
  ];
}

/** The schema checks only what identifies a manifest. The rest is copied as it is written. */
function readManifest(field: Field, value: Json): KubeObject {
  if (String(field.get('apiVersion').value).startsWith(`${KUSTOMIZE_CONFIG}/`)) {
    parse(KUSTOMIZE_FILE, field);
    const file = value as KubeObject;
    return { ...file, metadata: { ...file.metadata, name: file.metadata?.name ?? 'kustomization' } };
  }
  const { name, namespace } = parse(OBJECT, field).metadata;
  const manifest = value as KubeObject;
  return { ...manifest, metadata: compact({ ...manifest.metadata, name, namespace }) };
}

function manifestsOrPathsIn(field: Field): LocatedManifest[] {
  if (Array.isArray(field.value)) return field.items().flatMap(manifestsOrPathsIn);
  return typeof field.value === 'string' ? inFile(field.value, (cause) => field.fail(cause)) : manifestsIn(field);
}

function inFile(path: string, fail: (cause: string) => never): LocatedManifest[] {
  if (path === '') fail('must be manifests or a path');
  if (path.includes('\n')) fail('must be manifests or a path, not a block of text');
  const { folder = '.', files } = scope();
  const file = isAbsolute(path) ? path : join(folder, path.replaceAll('\\', '/'));
  const known = files?.get(file);
  if (known) return known;
  let content: string;
  try {
    content = readText(file === '-' ? './-' : file);
  } catch (error) {
    if (error instanceof InputError) fail(error.message);
    throw error;
  }
  const found = readYaml(content, file).flatMap(({ value, line }) => manifestsIn(new Field(value, { file, line })));
  files?.set(file, found);
  return found;
}

function read(value: unknown, complete: (found: LocatedManifest) => KubeObject): Manifests {
  const { locations } = scope();
  const found = typeof value === 'string' ? inFile(value, refuse) : manifestsOrPathsIn(originalOf(value));
  return found.map((written) => {
    const { location } = written;
    const manifest = complete(written);
    if (location && !locations?.has(keyOf(manifest))) locations?.set(keyOf(manifest), location);
    return manifest;
  });
}

const MANIFEST = { type: 'object', required: ['kind'], properties: { apiVersion: {}, kind: {}, metadata: {} } };
export const FOR_EDITORS = [{ type: 'array', items: { anyOf: [MANIFEST, { type: ['string', 'array'] }] } }, MANIFEST];

// A mapping with neither key is `{ manifests, manager }`, or a mistake.
const isManifests = (value: unknown): boolean =>
  isJsonObject(value) ? 'kind' in value || 'apiVersion' in value : typeof value === 'string' || Array.isArray(value);

const manifests = z
  .custom<readonly (object | string)[]>(isManifests, NOT_A_MANIFEST)
  .meta({ anyOf: [...FOR_EDITORS, { type: 'string' }] });

const completed = ({ sent }: LocatedManifest): KubeObject => scope().names?.applied(sent()) ?? sent();
const atLeastOne = (found: Manifests): Manifests => (found.length > 0 ? found : refuse('has no manifests'));

/** Manifests that a step sends to the server, which get their namespace as kubectl gives it. */
export const toApply = convert(manifests, (value) => atLeastOne(read(value, completed)), same);

/** Manifests in Git or in a chart. Namespaces stay as written, and so does `yes`, since both pass through kustomize. */
export const toStore = convert(manifests, (value) => read(value, ({ manifest }) => manifest), same);

/** Manifests by path, version or name. An entry with no value has none. */
export const storedByKey = z.record(z.string(), toStore.default([]));
