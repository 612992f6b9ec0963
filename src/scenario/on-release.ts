import { fluxCrd } from '../../model/flux/crds.js';
import { fluxKindOf } from '../../model/flux/kinds.js';
import { type Conversion, convert } from '../../model/flux/schemas/convert.js';
import { servedVersion } from '../../model/kubernetes/crd-versions.js';
import { displayKey, groupKindOf, type KubeObject, keyOf } from '../../model/kubernetes/object.js';
import { typeFor } from '../../model/kubernetes/type-lookup.js';
import { write } from '../../model/kubernetes/write.js';
import type { Scenario } from '../../model/world/scenario.js';
import { memoize } from '../engine/collections.js';
import { jsonEqual } from '../engine/json.js';
import { appliedManifests, remoteManifests } from './scenario-manifests.js';

/** A repository's manifests are never converted: whether they work on a release is what its owner wants to know. */
export const isRepository = ({ assumptions }: Scenario): boolean => assumptions !== undefined;

/** The scenario on a release, which need not be the one that its manifests were written for. */
export function onRelease(scenario: Scenario, flux: string): Scenario {
  const { writtenFor = scenario.flux, ...rest } = scenario;
  return { ...rest, flux, ...(writtenFor !== flux && !isRepository(scenario) && { writtenFor }) };
}

/** What the server will make of each Flux manifest that it converts. */
export function conversionsIn(scenario: Scenario): (Conversion & { readonly written: KubeObject })[] {
  const { flux, writtenFor = flux } = scenario;
  const conversion = (written: KubeObject, takesAnyVersion: boolean) => {
    const target = fluxKindOf(written) && fluxCrd(groupKindOf(written), flux, scenario);
    const own = fluxCrd(groupKindOf(written), writtenFor, scenario);
    const source = servedVersion(own, written.apiVersion) && own;
    if (!target || !(source || takesAnyVersion || servedVersion(target, written.apiVersion))) return [];
    return [{ ...convert(written, source, target), written }];
  };
  return [
    ...appliedManifests(scenario).flatMap((manifest) => conversion(manifest, true)),
    ...remoteManifests(scenario).flatMap((manifest) => conversion(manifest, false)),
  ];
}

const STAMPS = { uid: 'uid', resourceVersion: '1', now: '2000-01-01T00:00:00Z', nextGeneration: () => 1 };

function isAccepted(manifest: KubeObject, scenario: Scenario): boolean {
  const crd = fluxCrd(groupKindOf(manifest), scenario.flux, scenario);
  const type = typeFor(crd, manifest.apiVersion, manifest.kind, true);
  const { name, namespace } = manifest.metadata;
  return write(type, null, { verb: 'create', name, namespace, body: manifest }, STAMPS).code < 300;
}

const acceptedIn = memoize(
  (scenario: Scenario) =>
    new Set(
      conversionsIn(scenario).flatMap(({ written, manifest }) => (isAccepted(manifest, scenario) ? [written] : [])),
    ),
);

/** A manifest that the scenario's release accepts, and that says something which the other has no words for. */
export function untranslatable(scenario: Scenario, flux: string): KubeObject | undefined {
  const other = onRelease(scenario, flux);
  if (isRepository(scenario)) return undefined;
  return conversionsIn(other).find(
    ({ written, manifest }) => acceptedIn(scenario).has(written) && !isAccepted(manifest, other),
  )?.written;
}

/** Whether a release no longer serves an API version that the scenario's remotes use, and that its own release serves. */
export function dropsVersion(scenario: Scenario, from: string, to: string): boolean {
  const isServed = (manifest: KubeObject, flux: string): boolean =>
    servedVersion(fluxCrd(groupKindOf(manifest), flux, scenario), manifest.apiVersion) !== undefined;
  return remoteManifests(scenario).some((each) => fluxKindOf(each) && isServed(each, from) && !isServed(each, to));
}

/** Sentences for the report, each with the object that it is about. */
export function describeConversions(scenario: Scenario): { text: string; objects: string[] }[] {
  const { flux, writtenFor } = scenario;
  const text = writtenFor
    ? `Manifests that were written for Flux ${writtenFor} are converted to the API of the release that is run.`
    : `The timeline applies an API version that Flux ${flux} does not serve, so the manifest is converted.`;
  return conversionsIn(scenario).flatMap(({ written, manifest, lost }) => {
    const texts = [
      text,
      ...lost.map((field) => `The conversion leaves out ${field}, which the release does not have.`),
    ];
    return jsonEqual(written, manifest)
      ? []
      : texts.map((each) => ({ text: each, objects: [displayKey(keyOf(written))] }));
  });
}
