import { CRD_KIND, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { valueAt } from '../../../src/engine/json.js';
import { remoteManifests } from '../../../src/scenario/scenario-manifests.js';
import type { Cluster } from '../cluster/cluster.js';
import { ForeignAddress, withAddresses } from './addresses.js';
import { whyNotEncrypted } from './encryption.js';
import { bodiesOf } from './manifests.js';
import { controllersFor, isRestarted } from './needs.js';

const IMPOSSIBLE: { readonly [Type in Action['type']]?: string } = {
  upgrade: 'an upgrade would change the CRDs that all timelines share',
  stall: 'a real watch cache cannot be frozen',
  kubectlGet: 'short names depend on the CRDs that all timelines share',
};
const PROVIDABLE = ['Namespace', 'Secret', 'ConfigMap', 'ServiceAccount'];
const RESERVED_FLAGS = /addr|^storage|kubeconfig|^watch-(label|all)|leader|autologin|remote-bases|^log-/;

function aboutSetting({ modules, assume, cluster: { profile, provides } }: Scenario): string | undefined {
  if (modules?.length) return 'it has controllers or properties of its own';
  if (assume.length > 0) return 'it assumes a behaviour';
  if (profile !== 'upstream') return `the cluster is not ${profile}`;
  const other = [...provides.kinds, ...provides.objects.filter((key) => !PROVIDABLE.includes(parseKey(key).kind))][0];
  return other && `nothing says what the provided ${other} is like`;
}

function aboutSteps({ timeline }: Scenario): string | undefined {
  if (timeline.some(({ action }) => action.type === 'reject' && action.rule.verb === 'get'))
    return 'a webhook cannot refuse a read';
  return timeline.map(({ action }) => IMPOSSIBLE[action.type]).find(Boolean);
}

function aboutManifests(scenario: Scenario): string | undefined {
  if (remoteManifests(scenario).some(({ spec }) => valueAt(spec, 'ref', 'commit')))
    return 'a file in Git names a commit';
  for (const { kind, body } of bodiesOf(scenario)) {
    if (/\.(admissionregistration|apiregistration|flowcontrol\.apiserver)\./.test(kind))
      return `a ${kind} affects all timelines`;
    if (kind !== CRD_KIND) continue;
    if (valueAt(body, 'spec', 'conversion', 'webhook')) return 'a CRD names a webhook';
    if (String(valueAt(body, 'spec', 'group')).endsWith('.fluxcd.io')) return "it changes Flux's CRDs";
  }
  try {
    withAddresses(scenario, new Map(Object.keys(scenario.remotes).map((name) => [name, name])));
    return undefined;
  } catch (error) {
    if (error instanceof ForeignAddress) return error.message;
    throw error;
  }
}

/** The model takes such a kind for granted, while a real server does not have it. */
function aboutKinds(scenario: Scenario): string | undefined {
  const bodies = bodiesOf(scenario);
  const defined = bodies.flatMap(({ kind, body }) => (kind === CRD_KIND ? String(valueAt(body, 'spec', 'group')) : []));
  const isForeign = (group: string): boolean =>
    group.includes('.') && !/\.(k8s|fluxcd)\.io$/.test(group) && !defined.includes(group);
  const foreign = bodies.find(({ kind }) => isForeign(parseKey(kind).group));
  return foreign && `no CRD defines ${foreign.kind}`;
}

function aboutControllers(scenario: Scenario, { controllers }: Cluster): string | undefined {
  for (const name of controllersFor(scenario)) {
    if (!controllers.has(name)) return `there is no ${name}`;
    const wantsOwn = isRestarted(scenario, name) || Boolean(scenario.controllers[name]?.args.length);
    if (wantsOwn && !controllers.takes(name, 'watch-label-selector'))
      return `this ${name} cannot be given one timeline's objects alone`;
    for (const flag of (scenario.controllers[name]?.args ?? []).flatMap((arg) => /^--?([\w-]+)/.exec(arg)?.[1] ?? [])) {
      if (RESERVED_FLAGS.test(flag)) return `--${flag} is not the scenario's to set`;
      if (!controllers.takes(name, flag)) return `this ${name} has no --${flag}`;
    }
  }
  return undefined;
}

/** Why the scenario cannot be run for real, if it cannot. */
export function whySkipped(scenario: Scenario, cluster: Cluster): string | undefined {
  return (
    aboutSetting(scenario) ??
    aboutSteps(scenario) ??
    aboutManifests(scenario) ??
    aboutKinds(scenario) ??
    whyNotEncrypted(scenario) ??
    aboutControllers(scenario, cluster)
  );
}
