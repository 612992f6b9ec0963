import { refusalOf } from '../../../model/flux/flags.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { ALL_FLUX_KINDS, type FluxKind } from '../../../model/flux/kinds.js';
import { CONTROLLERS, type ControllerName, findRelease } from '../../../model/flux/releases.js';
import { CRD_KIND, type GroupKind, groupKindOf, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import type { Look } from '../assume/look.js';
import { type Located, manifestsOf } from '../read/manifests.js';
import { argumentsOf, deploymentOf, isStandInComponent, managerOf, releaseOf } from './installation.js';

/** What one commit says of Flux's controllers. */
export interface Controllers {
  /** Those that are not installed, are scaled to zero, or exit at start, each with a sentence that says which. */
  readonly stopped: ReadonlyMap<ControllerName, string>;
  /** The kinds whose definitions are not installed. */
  readonly absentKinds: readonly GroupKind[];
  /** A look into each Deployment whose arguments are refused, or may be. */
  readonly looks: readonly Look[];
}

/** Without these two nothing is applied, so where they are seen, the whole installation is taken to be. */
const ESSENTIAL = ['source-controller', 'kustomize-controller'];

/** source-controller brings the definitions of its whole group, whoever writes their status. */
const kindsOf = (name: ControllerName): FluxKind[] =>
  ALL_FLUX_KINDS.filter(({ controller, group }) => controller === name && !group.startsWith('source.toolkit.'));

/** `header` is the top of gotk-components.yaml, and `named` the release that the user names. */
export function controllersIn(objects: readonly Located[], header: string, named?: string): Controllers {
  const manifests = manifestsOf(objects);
  const isSeen = ESSENTIAL.map((name) => deploymentOf(manifests, name)).every((one) => one && !isStandInComponent(one));
  const listed = /^# Components: *(\S+)/m.exec(header)?.[1]?.split(',') ?? [];
  const isDeployed = (name: string): boolean =>
    manifests.some(({ kind, metadata }) => kind === 'Deployment' && metadata.name.startsWith(name));
  const missing = CONTROLLERS.filter((name) => isSeen && !isDeployed(name));
  const defined = manifests.filter((one) => groupKindOf(one) === CRD_KIND).map(({ metadata }) => metadata.name);
  const isDefined = ({ plural, group }: FluxKind): boolean => defined.includes(`${plural}.${group}`);
  const absent = missing
    .filter((name) => !listed.includes(name))
    .flatMap(kindsOf)
    .filter((kind) => !isDefined(kind));
  const release = named ? { flux: named } : releaseOf(manifests, header);
  const refusals = CONTROLLERS.flatMap((name) => {
    const deployment = deploymentOf(manifests, name);
    const refusal = deployment && refusalOf(name, release.flux, argumentsOf(deployment));
    if (!refusal) return [];
    const isExact = !('assumption' in release) && hasOwnImage(deployment, release.flux, name);
    const exits = refusal.isCertain || isExact;
    const gap = `${name} ${exits ? 'exits' : 'may exit'} at start on Flux ${release.flux}: ${refusal.text}`;
    return [{ name, exits, look: { into: keyOf(deployment), gaps: [gap] } }];
  });
  const whyStopped = (name: ControllerName): string | undefined => {
    if (deploymentOf(manifests, name)?.spec?.replicas === 0)
      return `${name} is down, and nothing starts it again: its Deployment has no replicas.`;
    // Its objects are taken, and never reconciled.
    if (kindsOf(name).some(isDefined) && missing.includes(name))
      return `${name} is not installed, although its CRDs are.`;
    return refusals.find((refusal) => refusal.name === name && refusal.exits)?.look.gaps[0]?.concat('.');
  };
  return {
    stopped: new Map(CONTROLLERS.flatMap((name) => [whyStopped(name) ?? []].flat().map((why) => [name, why] as const))),
    absentKinds: absent.map(({ groupKind }) => groupKind),
    looks: refusals.map(({ look }) => look),
  };
}

/** A controller whose image is of another version than the release's may take other flags. */
function hasOwnImage(deployment: KubeObject, flux: string, name: ControllerName): boolean {
  const tag = /:v?([^/:@]+)(@.*)?$/.exec(textAt(managerOf(deployment), 'image') ?? '')?.[1];
  return tag === undefined || tag === findRelease(flux)?.controllers[name];
}
