// Source: kubernetes/kubernetes v1.34.3, pkg/registry/core/service/{strategy.go,storage/storage.go}.
import { valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asList, withPath } from '../plain-data.js';
import type { KindRules } from './builtin-type.js';
import { allocateService } from './service-allocation.js';
import { serviceName } from './validation/formats.js';
import { checkServiceSpec } from './validation/service-spec.js';

function takesForGranted({ spec = {}, metadata }: KubeObject): string[] {
  // What the server allocated is in a stored object too, and is nobody's demand.
  if (metadata.uid || !spec) return [];
  const fixesAddress = spec.clusterIP && spec.clusterIP !== 'None';
  const fixesPort = asList(spec.ports).some((port) => valueAt(port, 'nodePort'));
  const needsIpv6 = spec.ipFamilyPolicy === 'RequireDualStack' || asList(spec.ipFamilies).includes('IPv6');
  return [
    ...(fixesAddress || fixesPort ? ['The address and the node ports that the Service asks for are free.'] : []),
    ...(needsIpv6 ? ['The cluster has the IP families that the Service asks for.'] : []),
  ];
}

export const service: KindRules = {
  check: (object, old) => checkServiceSpec(object.at('spec'), old?.spec),
  fromStorage: (stored) =>
    stored.spec?.type === 'ExternalName' ? withPath(stored, ['spec', 'internalTrafficPolicy'], undefined) : stored,
  takesForGranted,
  strategy: { nameRule: serviceName, createsOnUpdate: true, returnsDeleted: true, allocate: allocateService },
};
