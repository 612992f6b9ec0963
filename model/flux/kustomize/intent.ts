import { jsonEqual } from '../../../src/engine/json.js';
import type { Transaction, View } from '../../../src/engine/system.js';
import { keyOf, type ObjectKey } from '../../kubernetes/object.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import type { Manifests } from '../../world/action.js';

const addressOf = (kustomization: ObjectKey): string => `intent ${kustomization}`;

/** Every manifest that a Kustomization's source has ever given it. Properties read this; the controller never does. */
export function intentsOf(view: View, kustomization: ObjectKey): Manifests {
  return readCell<Manifests>(view, addressOf(kustomization)) ?? [];
}

export function rememberIntent(tx: Transaction, kustomization: ObjectKey, manifests: Manifests): void {
  const known = intentsOf(tx, kustomization);
  const keys = known.map(keyOf);
  const fresh = manifests.filter((manifest) => {
    const key = keyOf(manifest);
    return !known.some((other, index) => keys[index] === key && jsonEqual(other, manifest));
  });
  if (fresh.length > 0) writeCell(tx, addressOf(kustomization), [...known, ...fresh]);
}
