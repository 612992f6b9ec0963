import { memoize } from '../../../src/engine/collections.js';
import { RELEASE } from '../../kubernetes/cluster/server.js';
import { readCell } from '../../runtime/cell.js';
import type { Model, ProcessDefinition } from '../../runtime/definition.js';
import type { Scenario } from '../../world/scenario.js';
import { cachesSecrets, fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { Provider, Receiver } from '../kinds/notification.js';
import { fluxKindOf } from '../kinds.js';
import { alerts } from './alert.js';
import { BEHAVIOURS } from './behaviours.js';
import { providers } from './provider.js';
import { receivers } from './receiver.js';
import { has } from './stages.js';
import { staticAlerts, staticProviders } from './static.js';

const { controller: NAME, group } = Receiver;
const NO_EVENTS = 'No event is sent, so addresses and credentials are taken to work.';
const NO_RESYNC =
  'There is no resync, which after about ten hours would show the controller a deletion that it missed.';

const isUsed = memoize(({ timeline, remotes }: Scenario) => JSON.stringify([timeline, remotes]).includes(`"${group}/`));

const notificationProcess: ProcessDefinition = {
  name: NAME,
  controllers: [receivers, providers, alerts, staticProviders, staticAlerts],
  // Without its kinds, its informers would only multiply the states.
  settings: (flux, scenario) => (isUsed(scenario) ? fluxSettings(NAME, BEHAVIOURS, flux, scenario) : undefined),
  caches: cachesSecrets,
  undecodable: undecodableDuration,
};

export const notificationModel: Model = {
  processes: [notificationProcess],
  // It looks at the installed release, so that the answer holds while the controller is down.
  isStatic: (object, { tx, world }) => {
    if (!fluxKindOf(object)?.staticSince) return false;
    const settings = world.settingsOf(notificationProcess, readCell<string>(tx, RELEASE) ?? world.scenario.flux);
    return settings === undefined || has({ settings }, 'staticAlerts');
  },
  unmodelled: (object) => {
    if (fluxKindOf(object) !== Provider) return [];
    return object.metadata.deletionTimestamp ? [NO_EVENTS, NO_RESYNC] : [NO_EVENTS];
  },
};
