import { FLUX_KINDS } from '../../model/flux/kinds.js';
import { parseKey } from '../../model/kubernetes/object.js';
import { isRepository } from '../../model/world/scenario.js';
import type { Hurries } from '../engine/search/fuse.js';
import type { Cone, Cones } from './cones.js';
import type { Investigation } from './investigation.js';

const MOST_OBJECTS_CALL_BY_CALL = 5;
/** Each reader comes before a source's first fetch or after it, so the states double with every one. */
const MOST_READERS_IN_A_RACE = 4;

/**
 * Which orders a slice is searched in. Every order of single calls is out of reach for a repository, or for more than
 * a few objects that depend on each other. The choice depends on size alone, never on a search having failed, and the
 * report's bounds state it.
 */
export class Orders {
  /** Slices with the same sources share one function, and with it their memoised steps. */
  private readonly bySources = new Map<string, Hurries>();

  constructor(
    private readonly investigation: Investigation,
    private readonly cones: Cones,
  ) {}

  of(cone: Cone): { readonly fuses: boolean; readonly hurries?: Hurries } {
    const { system, options } = this.investigation;
    const { scenario } = system;
    const needsSingleCalls =
      options.reduce === false || options.extension || Object.values(scenario.faults).some(Boolean);
    const fuses = !needsSingleCalls && (isRepository(scenario) || cone.length > MOST_OBJECTS_CALL_BY_CALL);
    return { fuses, hurries: fuses ? this.hurryingCrowdedSources(cone) : undefined };
  }

  private hurryingCrowdedSources(cone: Cone): Hurries | undefined {
    const { cones } = this;
    const sources = cone.filter(
      (key) =>
        parseKey(key).group === FLUX_KINDS.GitRepository.group &&
        cones.dependentsOf(key, cone) > MOST_READERS_IN_A_RACE,
    );
    if (sources.length === 0) return undefined;
    const hurries = this.bySources.get(String(sources)) ?? ((offer) => sources.includes(cones.reconciledIn(offer)));
    this.bySources.set(String(sources), hurries);
    return hurries;
  }
}
