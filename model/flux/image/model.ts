import { store } from '../../kubernetes/cluster/server.js';
import { type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { cells } from '../../runtime/cell.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { cachesSecrets } from '../source/model.js';
import { BEHAVIOURS } from './behaviours.js';
import { imagePolicies } from './image-policy.js';
import { imageRepositories } from './image-repository.js';
import { IMAGE_REPOSITORY } from './policy-index.js';
import { PROVIDED_IMAGE } from './tag-database.js';

const NAME = 'image-reflector-controller';

function provide(key: ObjectKey, cluster: Cluster): void {
  if (parseKey(key).groupKind !== IMAGE_REPOSITORY) return;
  const spec = { accessFrom: { namespaceSelectors: [{ matchLabels: {} }] } };
  const status = { canonicalImageName: PROVIDED_IMAGE };
  store(cluster, { actor: 'user' }, key, { verb: 'mergePatch', manager: NAME, body: { spec } });
  store(cluster, { actor: 'user' }, key, {
    verb: 'mergePatch',
    manager: NAME,
    subresource: 'status',
    body: { status },
  });
}

/** image-reflector-controller, and the database of tags on its disk. */
export const imageModel: Model = {
  processes: [
    {
      name: NAME,
      controllers: [imageRepositories, imagePolicies],
      settings: (flux, scenario) => fluxSettings(NAME, BEHAVIOURS, flux, scenario),
      caches: cachesSecrets,
      undecodable: undecodableDuration,
    },
  ],
  families: { 'image-tags': cells({ lifetime: 'disk', shared: true }), 'deferred-scan': cells({ lifetime: 'memory' }) },
  provide,
};
