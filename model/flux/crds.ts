import type { JsonObject } from '../../src/engine/json.js';
import type { KubeObject } from '../kubernetes/object.js';
import { DURATION_FIELDS } from './common/process-settings.js';
import { type During, struct, text } from './kinds/schema.js';
import { ALL_FLUX_KINDS, type FluxKind } from './kinds.js';
import { isWithin, type Release } from './releases.js';

// These are not Flux's CRDs. They declare only what decides defaults and field ownership, and keep every other
// field, so that a manifest of any API version is taken on any release.

/** Before it a server stores `interval: 1d`, which no controller can decode. */
const DURATIONS_CHECKED_SINCE = '0.35.0';
const DURATION_PATTERN = '^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$';

const readyColumn = (name: string, field: string): JsonObject => ({
  name,
  type: 'string',
  jsonPath: `.status.conditions[?(@.type=="Ready")].${field}`,
});
const COLUMNS = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  readyColumn('Ready', 'status'),
  readyColumn('Status', 'message'),
];

function definition(described: FluxKind, flux: string): KubeObject {
  const { kind, group, version, plural, shortNames, unobservedSince } = described;
  const reached = (from: string | undefined): boolean => from !== undefined && isWithin(flux, { from });
  const during: During = (from, fields, until) => (isWithin(flux, { from, until }) ? fields : {});
  const fields = described.schema?.(during) ?? {};
  const pattern = reached(DURATIONS_CHECKED_SINCE) ? DURATION_PATTERN : undefined;
  const durations = DURATION_FIELDS.map((name) => [name, { ...text, ...fields[name], pattern }]);
  const status = struct({ observedGeneration: { type: 'integer' } });
  const properties = {
    apiVersion: text,
    kind: text,
    metadata: { type: 'object' },
    spec: struct({ ...fields, ...Object.fromEntries(durations), suspend: { type: 'boolean' } }),
    status: reached(unobservedSince) ? { ...status, default: { observedGeneration: -1 } } : status,
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: COLUMNS,
          schema: { openAPIV3Schema: { type: 'object', properties } },
        },
      ],
    },
  };
}

const byRelease = new Map<string, readonly KubeObject[]>();
const byContent = new Map<string, KubeObject>();

/** Equal definitions are one object, across releases too, so that what is compiled from them can be cached. */
function shared(crd: KubeObject): KubeObject {
  const content = JSON.stringify(crd);
  if (!byContent.has(content)) byContent.set(content, crd);
  return byContent.get(content) ?? crd;
}

/** The CustomResourceDefinitions that a release installs. */
export function fluxCrds({ flux }: Pick<Release, 'flux'>): readonly KubeObject[] {
  const crds =
    byRelease.get(flux) ??
    ALL_FLUX_KINDS.filter(({ since }) => isWithin(flux, { from: since })).map((kind) => shared(definition(kind, flux)));
  byRelease.set(flux, crds);
  return crds;
}
