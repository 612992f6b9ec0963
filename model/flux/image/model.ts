import type { JsonObject } from '../../../src/engine/json.js';
import type { Fact } from '../../../src/engine/system.js';
import { RELEASE, store } from '../../kubernetes/cluster/server.js';
import { type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { cells, readCell } from '../../runtime/cell.js';
import type { Cluster, Model, Settings } from '../../runtime/definition.js';
import { isFact, note } from '../../runtime/facts.js';
import type { Scenario } from '../../world/scenario.js';
import { cachesSecrets, fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { fluxKindOf } from '../kinds.js';
import { BEHAVIOURS } from './behaviours.js';
import { imagePolicies } from './image-policy.js';
import { imageRepositories } from './image-repository.js';
import { removedFlag } from './image-scan.js';
import { IMAGE_REPOSITORY } from './policy-index.js';
import { PROVIDED_IMAGE } from './tag-database.js';

const NAME = 'image-reflector-controller';

function provide(key: ObjectKey, cluster: Cluster): void {
  if (parseKey(key).groupKind !== IMAGE_REPOSITORY) return;
  const patch = (body: JsonObject, subresource?: 'status') =>
    store(cluster, { actor: 'user' }, key, { verb: 'mergePatch', manager: NAME, subresource, body });
  patch({ spec: { accessFrom: { namespaceSelectors: [{ matchLabels: {} }] } } });
  patch({ status: { canonicalImageName: PROVIDED_IMAGE } }, 'status');
}

function settings(flux: string, scenario: Scenario): Settings | undefined {
  const given = fluxSettings(NAME, BEHAVIOURS, flux, scenario);
  return removedFlag(given) ? undefined : given;
}

/** A controller that never starts writes no status, so nothing else would say why its objects wait. */
function explainExit(fact: Fact, { tx, world }: Cluster): void {
  if (!isFact(fact, 'write') || !world.scenario.controllers[NAME] || fluxKindOf(fact.object)?.controller !== NAME)
    return;
  const flux = readCell<string>(tx, RELEASE) ?? world.scenario.flux;
  const flag = removedFlag(fluxSettings(NAME, BEHAVIOURS, flux, world.scenario));
  const text = `${NAME} does not start, because this release no longer has --${flag}. Remove the flag, and set spec.provider.`;
  if (flag) note(tx, { kind: 'cause', object: fact.object, text });
}

/** image-reflector-controller, and the database of tags on its disk. */
export const imageModel: Model = {
  processes: [
    {
      name: NAME,
      controllers: [imageRepositories, imagePolicies],
      settings,
      caches: cachesSecrets,
      undecodable: undecodableDuration,
    },
  ],
  families: { 'image-tags': cells({ lifetime: 'disk', shared: true }), 'deferred-scan': cells({ lifetime: 'memory' }) },
  provide,
  onFact: explainExit,
};
