// Source: fluxcd/helm-controller v1.6.1 internal/postrender; helm/helm v4.2.2 pkg/action/action.go, renderResources.

import { type KubeObject, parseApiVersion } from '../../kubernetes/object.js';
import { asObject, isEmpty } from '../../kubernetes/plain-data.js';
import { digestOf } from '../../remotes/content.js';
import { fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { wrapping } from '../common/calls.js';
import type { HelmContext } from './context.js';
import { library } from './messages.js';
import { isHook, originLabels, withMetadata } from './render.js';
import { field } from './spec.js';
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

/** kustomize takes an object without a namespace to be in `default`. */
function requireDistinct(manifests: Manifests): void {
  const seen = new Set<string>();
  for (const { apiVersion, kind, metadata } of manifests) {
    const { name, namespace } = metadata;
    const identity = [apiVersion, kind, namespace ?? 'default', name].join(' ');
    const { group, version } = parseApiVersion(apiVersion);
    const id = { kind, version, name, group: group || '[noGrp]', namespace: namespace ?? '[noNs]' };
    if (seen.has(identity)) fail({ message: library.objectTwice(id) });
    seen.add(identity);
  }
}

function runRenderers(context: HelmContext, manifests: Manifests, group: string): Manifests {
  const { object } = context;
  const { labels, annotations } = asObject(field(object, 'commonMetadata'));
  const common = { ...asObject(labels), ...originLabels(object) };
  const noted = isEmpty(asObject(annotations)) ? undefined : asObject(annotations);
  wrapping(context, library.postRenderFailed, { group }, () => requireDistinct(manifests));
  return manifests.map((manifest) => withMetadata(manifest, common, noted));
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
