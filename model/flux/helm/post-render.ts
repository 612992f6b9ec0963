// Source: fluxcd/helm-controller v1.6.1 internal/postrender; helm/helm v4.2.2 pkg/action/action.go, renderResources.

import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asList, asObject, isEmpty } from '../../kubernetes/plain-data.js';
import { digestOf } from '../../remotes/content.js';
import { fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { wrapping } from '../common/calls.js';
import { kustomize } from '../common/messages.js';
import { identityOf, idOf } from '../common/resource-id.js';
import { OverlayError, withImages, withPatches } from '../common/transformers.js';
import type { HelmContext } from './context.js';
import { library } from './messages.js';
import { isHook, originLabels, withMetadata } from './render.js';
import { entries, field } from './spec.js';
import { usesHelm4Defaults } from './wait.js';

/** What the status keeps of the post-renderers, to tell when they change. */
export function postRenderDigests(release: KubeObject): Record<string, string | undefined> {
  const digest = (name: string): string | undefined => {
    const value = field(release, name);
    return value === undefined ? undefined : `sha256:${digestOf(value)}`;
  };
  return {
    observedPostRenderersDigest: digest('postRenderers'),
    observedCommonMetadataDigest: digest('commonMetadata'),
  };
}

/** All of the spec that changes a chart's objects after Helm has rendered them. Undefined if nothing does. */
export function postRenderersOf(release: KubeObject): string | undefined {
  const given = [entries(release, 'postRenderers'), asObject(field(release, 'commonMetadata'))];
  return given.some((part) => Object.keys(part).length > 0) ? digestOf(given) : undefined;
}

function kustomized(manifests: Manifests, renderer: JsonObject): Manifests {
  const { patches, patchesStrategicMerge, patchesJson6902, images } = asObject(renderer.kustomize);
  const all = [
    ...asList(patches),
    ...asList(patchesStrategicMerge).map((patch) => ({ patch: JSON.stringify(patch) })),
    ...asList(patchesJson6902).map((entry) => ({ ...asObject(entry), patch: JSON.stringify(valueAt(entry, 'patch')) })),
  ];
  return withImages(withPatches(manifests, all), images);
}

export function transformed(release: KubeObject, manifests: Manifests): Manifests {
  const identities = manifests.map(identityOf);
  const twice = manifests.find((manifest, index) => identities.indexOf(identityOf(manifest)) < index);
  if (twice) fail({ message: kustomize.alreadyRegistered({ id: idOf(twice) }) });
  try {
    // Of a chart that is not given, no patch can be said to lack its target.
    return manifests.length === 0 ? [] : entries(release, 'postRenderers').reduce(kustomized, manifests);
  } catch (error) {
    if (!(error instanceof OverlayError)) throw error;
    return fail({ message: error.message });
  }
}

function runRenderers(context: HelmContext, manifests: Manifests, group: string): Manifests {
  const { object } = context;
  const { labels, annotations } = asObject(field(object, 'commonMetadata'));
  const common = { ...asObject(labels), ...originLabels(object) };
  const noted = isEmpty(asObject(annotations)) ? undefined : asObject(annotations);
  const patched = wrapping(context, library.postRenderFailed, { group }, () => transformed(object, manifests));
  return patched.map((manifest) => withMetadata(manifest, common, noted));
}

function strategyOf(context: HelmContext): unknown {
  const { helmPostRendersHooks, helmSparesHooks } = context.settings.behaviours;
  if (!helmPostRendersHooks || helmSparesHooks) return 'nohooks';
  return field(context.object, 'postRenderStrategy') ?? (usesHelm4Defaults(context) ? 'combined' : 'nohooks');
}

/** There is always one post-renderer, which labels each object with its HelmRelease. */
export function postRender(context: HelmContext, chart: Manifests): Manifests {
  const strategy = strategyOf(context);
  if (strategy === 'combined') return runRenderers(context, chart, 'files');
  const [hooks, others] = [chart.filter(isHook), chart.filter((manifest) => !isHook(manifest))];
  return [
    ...(strategy === 'separate' ? runRenderers(context, hooks, 'hooks') : hooks),
    ...runRenderers(context, others, context.settings.behaviours.helm4Defaults ? 'manifests' : 'files'),
  ];
}
