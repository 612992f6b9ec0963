import { isDefinition } from '../../../model/flux/helm/render.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { keyOf, kindDefinedBy, parseKey } from '../../../model/kubernetes/object.js';
import { upstreamIn } from '../assume/survey.js';
import type { Applied, Walk } from '../build/walk.js';
import { listAt } from '../read/fields.js';
import type { ChartFiles } from './package-chart.js';
import { askedVersions } from './templates.js';

/**
 * The custom kinds that a chart asks about, and that are surely there when it is installed. One that comes later must
 * not be claimed: the chart would then need what it can do without.
 */
export function servedVersions(
  { tree }: ChartFiles,
  release: Applied,
  walk: Walk,
  provided: readonly string[],
): string[] {
  const asked = askedVersions(tree);
  if (asked.length === 0) return [];
  const upstream = upstreamIn(walk, keyOf(release.manifest));
  const served = walk.objects
    .filter(({ manifest, by }) => isDefinition(manifest) && upstream.has(by ?? ''))
    .flatMap(({ manifest }) => {
      const { group, kind } = parseKey(kindDefinedBy(manifest));
      const versions = listAt(manifest, 'spec', 'versions').map((version) => `${group}/${textAt(version, 'name')}`);
      return versions.flatMap((version) => [version, `${version}/${kind}`]);
    });
  return asked.filter((one) => {
    const [group = '', , kind] = one.split('/');
    const isProvided = provided.some((each) => (kind ? each === `${kind}.${group}` : parseKey(each).group === group));
    return isProvided || served.includes(one) || Boolean(kind && fluxKindOf(`${kind}.${group}//`));
  });
}
