import { cells } from '../../runtime/cell.js';
import type { Model, Watch } from '../../runtime/definition.js';
import { hasCondition } from '../common/conditions.js';
import { configWatches, reportIgnoredFlags } from '../common/installer.js';
import { fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { type FinalizerStyle, fluxController } from '../common/reconcile-chart.js';
import { fluxGroupKind } from '../kinds.js';
import { artifactOf, revisionChanged } from '../source/artifact.js';
import { BEHAVIOURS } from './behaviours.js';
import { type Context, type KustomizeSettings, statusWriter } from './context.js';
import { cachesConfig } from './credentials.js';
import { finalize } from './finalize.js';
import { FIELD_MANAGER } from './keys.js';
import { concluded } from './outcomes.js';
import { unreadOverlayFields } from './overlay-fields.js';
import { configKeysOf, KUSTOMIZATION, sourceKeyOf, specOf } from './spec.js';
import { work } from './work.js';

const CONFIG_KINDS = ['ConfigMap', 'Secret'];

/** Source: kustomize-controller v1.1.1 internal/controller/kustomization_indexers.go. */
const sourceWatches = (['GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact'] as const).map(
  (kind): Watch => ({
    kind: fluxGroupKind(kind),
    passes: revisionChanged,
    references: (own) => (specOf(own).sourceRef?.kind === kind ? [sourceKeyOf(own)] : []),
    wakes: (own, source, { behaviours }: KustomizeSettings) => {
      if (own.status?.lastAttemptedRevision !== artifactOf(source)?.revision) return true;
      if (behaviours.sameRevisionSparesRetry && hasCondition(own, 'Reconciling', 'True')) return false;
      return behaviours.retriesMissingArtifactSoon === true && !hasCondition(own, 'Ready', 'True');
    },
  }),
);

function finalizerStyle({ behaviours }: KustomizeSettings): FinalizerStyle {
  if (behaviours.kustomizationStandardConditions) return 'own-reconcile';
  return behaviours.finalizerByUpdate ? 'update' : 'patch';
}

const kustomizations = fluxController<Context>({
  ...statusWriter,
  name: 'kustomization',
  kind: KUSTOMIZATION,
  watches: [...sourceWatches, ...configWatches('watchesLabelledConfig', configKeysOf)],
  finalizer: finalizerStyle,
  work,
  finalize,
  conclude: (context) => ({ object: concluded(context) }),
});

export const kustomizeModel: Model = {
  processes: [
    {
      name: FIELD_MANAGER,
      controllers: [kustomizations],
      settings: (flux, scenario) => fluxSettings(FIELD_MANAGER, BEHAVIOURS, flux, scenario),
      caches: (kind, settings) => CONFIG_KINDS.includes(kind) && cachesConfig(settings),
      undecodable: undecodableDuration,
    },
  ],
  families: { intent: cells(), mapping: cells({ lifetime: 'memory' }) },
  unmodelled: unreadOverlayFields,
  boot: reportIgnoredFlags(FIELD_MANAGER, 'sops-vault-configmap'),
};
