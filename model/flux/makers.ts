import type { View } from '../../src/engine/system.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { keyOf, type ObjectKey } from '../kubernetes/object.js';
import { createdBy, fluxKindOf } from './kinds.js';
import { intentsOf } from './kustomize/intent.js';

/** Whether a Kustomization or an ArtifactGenerator is meant to create the object. */
export function wouldCreate(view: View, maker: ObjectKey, object: ObjectKey): boolean {
  // Without Flux, the components that are asked below do not exist.
  if (!fluxKindOf(maker)) return false;
  const stored = storedObject(view, maker);
  const generated = stored?.kind === 'ArtifactGenerator' ? createdBy(stored) : [];
  return [...generated, ...intentsOf(view, maker).map(keyOf)].includes(object);
}
