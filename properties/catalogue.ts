import type { Scenario } from '../model/world/scenario.js';
import type { BuiltInProperty } from './built-in.js';
import { convergesToSource } from './converges-to-source.js';
import { deletionCompletes } from './deletion-completes.js';
import { errorsSurface } from './errors-surface.js';
import { eventuallyReady } from './eventually-ready.js';
import { freshCredentials } from './fresh-credentials.js';
import { keepsLiveObjects } from './keeps-live-objects.js';
import { namesResolve } from './names-resolve.js';
import { recoversWithin } from './recovers-within.js';
import { PROPERTY_SETTINGS } from './settings.js';
import { settles } from './settles.js';

/** In the order in which findings are reported. */
export const BUILT_IN_PROPERTIES: readonly BuiltInProperty[] = [
  eventuallyReady,
  convergesToSource,
  deletionCompletes,
  settles,
  freshCredentials,
  namesResolve,
  recoversWithin,
  errorsSurface,
  keepsLiveObjects,
];

export function propertiesSwitchedOn({ properties }: Scenario): BuiltInProperty[] {
  return BUILT_IN_PROPERTIES.filter(({ name }) => (properties[name] ?? PROPERTY_SETTINGS[name].onByDefault) !== false);
}
