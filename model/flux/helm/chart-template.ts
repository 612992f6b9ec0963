import { type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { threeWayPatch } from '../../kubernetes/client-side-apply.js';
import { INTENT } from '../../kubernetes/cluster/projections.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { asObject } from '../../kubernetes/plain-data.js';
import { ANY } from '../../kubernetes/schema/schema.js';
import { type Client, fail } from '../../runtime/client.js';
import { call, failureIn, rewording } from '../common/calls.js';
import { withStatus } from '../common/conditions.js';
import { crossesNamespaces, durationOf, goDuration, intervalOf } from '../common/process-settings.js';
import { textAt } from '../kinds/references.js';
import { fluxApiVersion } from '../kinds.js';
import type { HelmContext, Update } from './context.js';
import { dryRunError } from './drift.js';
import { say } from './messages.js';
import { originLabels } from './render.js';
import { legacyView } from './source.js';
import { field, HELM_CHART, templateKey } from './spec.js';

function pathOf(key: ObjectKey): string {
  const { namespace, name } = parseKey(key);
  return `${namespace}/${name}`;
}

export const isBlocked = ({ object, settings }: HelmContext, key: ObjectKey | undefined): boolean =>
  key !== undefined && crossesNamespaces(settings, object, key);

function chartFromTemplate(release: KubeObject, key: ObjectKey, labels: JsonObject = {}): KubeObject {
  const { namespace, name } = parseKey(key);
  const { sourceRef, interval, ...rest } = asObject(field(release, 'chart', 'spec'));
  const given = asObject(field(release, 'chart', 'metadata'));
  const { kind, name: source } = asObject(sourceRef);
  const every = durationOf(interval, intervalOf(release));
  const merged = { ...asObject(given.labels), ...labels };
  return {
    apiVersion: fluxApiVersion('HelmChart'),
    kind: 'HelmChart',
    metadata: { ...given, labels: Object.keys(merged).length > 0 ? merged : undefined, name, namespace },
    spec: { ...rest, sourceRef: { kind, name: source }, interval: goDuration(every) },
  } as KubeObject;
}

/** Deletes the HelmChart that the status names, unless it is the one to keep. */
function withoutOldChart(client: Client, release: KubeObject, keep?: ObjectKey): KubeObject {
  const path = textAt(release.status?.helmChart);
  if (!path || (keep && path === pathOf(keep))) return release;
  const [namespace, name = ''] = path.split('/');
  const failure = failureIn(() => client.write(objectKey(HELM_CHART, namespace, name), { verb: 'delete' }));
  if (failure && failure.code !== 404) fail({ message: say.chartNotDeleted({ path, error: failure.message }) });
  return withStatus(release, { helmChart: undefined });
}

export const deleteChart = call(
  (release: KubeObject, client): Update => ({ object: withoutOldChart(client, release) }),
);

/** Before the rewrite: creates the HelmChart, or patches it if the cached one differs from the template. */
export const reconcileChart = call((release: KubeObject, client): Update => {
  const key = templateKey(release) as ObjectKey;
  const object = withoutOldChart(client, release, key);
  const wanted = chartFromTemplate(release, key);
  const hasMetadata = field(release, 'chart', 'metadata') !== undefined;
  const templated = ({ spec, metadata: { labels, annotations } }: KubeObject): JsonObject => ({
    spec: { ...spec, suspend: undefined, version: spec?.version ?? '*' },
    metadata: hasMetadata ? { labels, annotations } : undefined,
  });
  const cached = client.getCached(key, (chart) => ({ given: templated(chart), source: legacyView(chart) }));
  if (cached && jsonEqual(cached.given, templated(wanted))) return { object, source: cached.source };
  if (cached) client.log('info', say.chartDiverged({}, client));
  const patch = cached && threeWayPatch(ANY, { last: cached.given, live: cached.given, wanted: templated(wanted) });
  const written = patch
    ? client.write(key, { verb: 'mergePatch', body: { ...patch, spec: { ...asObject(patch.spec), suspend: null } } })
    : client.write(key, { verb: 'create', body: wanted });
  return { object: withStatus(object, { helmChart: pathOf(key) }), source: legacyView(written) };
});

/** After the rewrite: a forced server-side apply. */
export const applyChart = call((release: KubeObject, client): Update => {
  const key = templateKey(release);
  const object = withoutOldChart(client, release, key);
  if (!key) return { object };
  const body = chartFromTemplate(release, key, originLabels(release));
  rewording(
    (failure) => say.chartNotApplied({ error: dryRunError(key, failure) }, client),
    () => client.tx.through(INTENT, () => client.write(key, { verb: 'apply', body, force: true })),
  );
  return { object: withStatus(object, { helmChart: pathOf(key) }) };
});
