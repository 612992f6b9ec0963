import { type Json, valueAt } from '../../../src/engine/json.js';
import type { View } from '../../../src/engine/system.js';
import { type ObjectKey, objectKey, parseKey } from '../object.js';
import { storedObject } from './stored-object.js';

/** Why a new Pod is forbidden, in a dry run too. Source: kubernetes v1.34.3, plugin/pkg/admission/serviceaccount. */
export function podRefusal(view: View, key: ObjectKey, body: Json | undefined): string | undefined {
  const { groupKind, namespace, name } = parseKey(key);
  const account = valueAt(body, 'spec', 'serviceAccountName') ?? valueAt(body, 'spec', 'serviceAccount');
  if (groupKind !== 'Pod' || typeof account !== 'string' || account === '' || account === 'default') return undefined;
  if (storedObject(view, objectKey('ServiceAccount', namespace, account))) return undefined;
  const cause = `error looking up service account ${namespace}/${account}: serviceaccount "${account}" not found`;
  return `pods "${name}" is forbidden: ${cause}`;
}
