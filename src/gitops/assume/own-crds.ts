import { fluxKindOf } from '../../../model/flux/kinds.js';
import { OPERATOR_GROUP } from '../../../model/flux/operator/kinds.js';
import { crdsPatchedByOperator } from '../../../model/flux/operator/notification-crds.js';
import { CRD_KIND, groupKindOf, type KubeObject, kindDefinedBy } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { releaseOf } from '../build/installation.js';
import { listAt } from '../read/fields.js';
import { slim } from '../slim.js';
import type { Survey } from './survey.js';

/**
 * The CRDs that the commits have for the Flux kinds in use. They belong to the release that their commit names, so on
 * any other the tables hold. A kind that no commit installs is absent.
 */
export function ownFluxCrds(
  commits: readonly Survey[],
  releaseAt: (commit: Survey) => string,
): Pick<Scenario, 'fluxCrds' | 'absentKinds'> {
  const used = new Set(commits.flatMap(({ manifests }) => manifests.filter(fluxKindOf).map(groupKindOf)));
  const isInUse = (crd: KubeObject): boolean =>
    groupKindOf(crd) === CRD_KIND && used.has(kindDefinedBy(crd)) && listAt(crd.spec, 'versions').length > 0;
  const entries = commits.flatMap((commit) => {
    const { manifests, walk } = commit;
    const { flux, isGuess } = releaseOf(manifests, walk.bootstrap.header);
    const release = isGuess ? releaseAt(commit) : flux;
    const hasOperator = manifests.some((manifest) => manifest.apiVersion.startsWith(`${OPERATOR_GROUP}/`));
    const crds = [
      ...manifests.filter(isInUse).map((crd) => slim(crd, used)),
      ...(hasOperator ? crdsPatchedByOperator(release, used) : []),
    ];
    return crds.length > 0 ? [[release, crds] as const] : [];
  });
  const absentKinds = [...used].filter((kind) =>
    commits.every(({ walk }) => walk.controllers.absentKinds.includes(kind)),
  );
  return {
    ...(entries.length > 0 && { fluxCrds: Object.fromEntries(entries) }),
    ...(absentKinds.length > 0 && { absentKinds }),
  };
}
