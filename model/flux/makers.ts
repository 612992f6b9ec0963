import { valueAt } from '../../src/engine/json.js';
import type { View } from '../../src/engine/system.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { keyOf, type ObjectKey, objectKey, parseKey } from '../kubernetes/object.js';
import { asList } from '../kubernetes/plain-data.js';
import { fluxGroupKind } from './kinds.js';
import { intentsOf } from './kustomize/intent.js';

/** Whether a Kustomization or an ArtifactGenerator is meant to create the object. */
export function wouldCreate(view: View, maker: ObjectKey, object: ObjectKey): boolean {
  // Without Flux, the components that are asked below do not exist.
  if (!parseKey(maker).group.endsWith('.fluxcd.io')) return false;
  const generated = asList(storedObject(view, maker)?.spec?.artifacts).map((artifact) =>
    objectKey(fluxGroupKind('ExternalArtifact'), parseKey(maker).namespace, String(valueAt(artifact, 'name'))),
  );
  return [...generated, ...intentsOf(view, maker).map(keyOf)].includes(object);
}
