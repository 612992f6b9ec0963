// The `target` of a patch or of a rule for drift. Source: kustomize api/v0.21.1 types/selector.go; fluxcd/pkg ssa/v0.76.1
// ssa/jsondiff/selector.go.
import { type Json, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { matchesLabels, parseSelector } from '../../kubernetes/selectors.js';

/** `identity` has the object's group, version, kind, namespace and name. A malformed target selects nothing. */
export function isTargeted(
  target: Json | undefined,
  identity: Readonly<Record<string, string>>,
  metadata?: KubeObject['metadata'],
): boolean {
  const textOf = (field: string): string => String(valueAt(target, field) ?? '');
  const selects = (field: string, map: Json | undefined): boolean => matchesLabels(parseSelector(textOf(field)), map);
  try {
    return (
      Object.entries(identity).every(
        ([field, text]) => !textOf(field) || new RegExp(`^(?:${textOf(field)})$`).test(text),
      ) &&
      (!metadata || (selects('labelSelector', metadata.labels) && selects('annotationSelector', metadata.annotations)))
    );
  } catch {
    return false;
  }
}
