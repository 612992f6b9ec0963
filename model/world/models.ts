import { fluxCrds } from '../flux/crds.js';
import { findRelease, NEWEST } from '../flux/releases.js';
import type { Model } from '../runtime/definition.js';

const fluxKinds: Model = { crds: (flux) => fluxCrds(findRelease(flux) ?? NEWEST) };

/** Flux, and the parts of a cluster and of the world outside that it deals with. */
export const MODELS: readonly Model[] = [fluxKinds];
