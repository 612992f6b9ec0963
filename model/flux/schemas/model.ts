import type { Model } from '../../runtime/definition.js';
import { fluxCrd, fluxCrds, keptCrd } from '../crds.js';
import { ALL_FLUX_KINDS } from '../kinds.js';
import { NEWEST } from '../releases.js';
import { convert } from './convert.js';

/** The CustomResourceDefinitions of each release. */
export const schemasModel: Model = {
  crds: (flux) => fluxCrds({ flux }),
  schemas: {
    names: new Map(ALL_FLUX_KINDS.map(({ groupKind, plural, group }) => [groupKind, `${plural}.${group}`])),
    definition: fluxCrd,
    kept: (kind, scenario) => keptCrd(kind, scenario.flux, scenario) ?? keptCrd(kind, NEWEST.flux),
    convert: (manifest, source, target) => convert(manifest, source, target).manifest,
  },
};
