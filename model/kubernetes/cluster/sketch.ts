import { valueAt } from '../../../src/engine/json.js';
import type { World } from '../../runtime/definition.js';
import { lacksSpec } from '../builtin/kinds.js';
import { type KubeObject, type ObjectKey, parseKey } from '../object.js';
import type { WriteRequest } from '../write-request.js';

/**
 * In the design of a controller, a Pod or a claim may be no more than its metadata. Such a sketch stands for some valid
 * object of its kind, so it is neither defaulted nor validated.
 */
export function isSketch(
  world: World,
  key: ObjectKey,
  { body }: Pick<WriteRequest, 'body'>,
  before: KubeObject | null,
): boolean {
  if (!world.models.some(({ isUsers }) => isUsers)) return false;
  return lacksSpec(parseKey(key).groupKind, before?.spec ?? valueAt(body, 'spec'));
}
