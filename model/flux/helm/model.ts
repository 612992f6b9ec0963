import { copyToken, TOKEN_FAMILIES } from '../../kubernetes/tokens/copied-token.js';
import type { Model, ProcessDefinition, Settings } from '../../runtime/definition.js';
import { reportIgnoredFlags } from '../common/installer.js';
import { featureGate, fluxSettings, holdsKind, undecodableDuration } from '../common/process-settings.js';
import { fluxController } from '../common/reconcile-chart.js';
import { fluxKindOf } from '../kinds.js';
import { atomicFinalize, atomicWork, concludeRelease } from './atomic/reconcile.js';
import { BEHAVIOURS, type HelmBehaviour } from './behaviours.js';
import type { HelmContext } from './context.js';
import { legacyFinalize, legacyWork } from './legacy/reconcile.js';
import { WHOLE_STATUS } from './legacy/release-stage.js';
import { ATOMIC_CONTROLLER, HELM_RELEASE } from './spec.js';
import { dropWithNamespace, STORAGE_FAMILIES } from './storage.js';
import { WATCHES } from './watches.js';

const NAME = 'helm-controller';

const legacy = fluxController<HelmContext>({
  name: 'helmrelease-legacy',
  kind: HELM_RELEASE,
  runs: ({ behaviours }) => !behaviours.helmAtomicRelease,
  watches: WATCHES,
  finalizer: ({ behaviours }) => (behaviours.finalizerByUpdate ? 'update' : 'patch'),
  work: legacyWork,
  finalize: legacyFinalize,
  conclude: () => ({}),
  ...WHOLE_STATUS,
});

const atomic = fluxController<HelmContext>({
  name: ATOMIC_CONTROLLER,
  kind: HELM_RELEASE,
  runs: ({ behaviours }) => behaviours.helmAtomicRelease === true,
  watches: WATCHES,
  finalizer: () => 'own-reconcile',
  work: atomicWork,
  finalize: atomicFinalize,
  conclude: concludeRelease,
});

const helmController: ProcessDefinition = {
  name: NAME,
  controllers: [legacy, atomic],
  settings: (flux, scenario) => {
    const settings = fluxSettings(NAME, BEHAVIOURS, flux, scenario);
    const cachesValues = featureGate(settings, 'CacheSecretsAndConfigMaps');
    return cachesValues ? { ...settings, behaviours: { ...settings.behaviours, helmCachesValues: true } } : settings;
  },
  caches: (kind, { behaviours }: Settings<HelmBehaviour>) =>
    behaviours.helmCachesValues === true && (kind === 'Secret' || kind === 'ConfigMap'),
  undecodable: undecodableDuration,
  onStart: ({ tx, world }, { behaviours }: Settings<HelmBehaviour>) => {
    // Without a HelmRelease Helm never calls the server, and a year of the token's timers would be searched for nothing.
    if (behaviours.helmFreezesToken && holdsKind(world.scenario, 'HelmRelease')) copyToken(tx, NAME);
  },
};

export const helmModel: Model = {
  processes: [helmController],
  families: { ...STORAGE_FAMILIES, ...TOKEN_FAMILIES },
  onFact: dropWithNamespace,
  // A repository's own assumptions name the releases that were not rendered.
  unmodelled: (manifest, { scenario }) =>
    !scenario.repository &&
    fluxKindOf(manifest)?.controller === NAME &&
    (manifest.spec?.values || manifest.spec?.valuesFrom)
      ? ['Charts are not rendered, so values are taken to be valid, and to change no manifest.']
      : [],
  boot: reportIgnoredFlags(NAME, 'override-manager|OOMWatch=true'),
};
