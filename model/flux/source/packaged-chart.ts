import { type KubeObject, keyOf } from '../../kubernetes/object.js';
import { type Chart, type Content, digestOf } from '../../remotes/content.js';
import { internalObject, prebuiltPath } from '../../remotes/prebuilt.js';
import { fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { textAt } from '../kinds/references.js';
import { chart as say } from './messages.js';

/** The stage of source-controller's builder that fails. Source: v1.9.1 internal/helm/chart/builder_local.go. */
export type PackagingStage = 'referenceInvalid' | 'valuesFilesFailed' | 'dependencyFailed' | 'packageFailed';

/** What a HelmChart makes of a folder in a real repository. `digest` stands for the files. */
export type Packaged =
  | { readonly name: string; readonly version: string; readonly digest: string }
  | { readonly stage: PackagingStage; readonly error: string };

/** The name has a digest of the spec, which in the cluster may be older than the commit. */
function pathOf(helmChart: KubeObject): string {
  const { spec = {} } = helmChart;
  const inputs = [
    textAt(spec, 'sourceRef', 'name') ?? '',
    spec.chart ?? '',
    spec.valuesFiles ?? [],
    spec.valuesFile ?? '',
  ];
  return prebuiltPath(keyOf(helmChart), digestOf(inputs).slice(0, 12));
}

export const packagedFile = (
  helmChart: KubeObject,
  packaged: Packaged,
): readonly [path: string, content: Manifests] => [
  pathOf(helmChart),
  [internalObject('Chart', helmChart.metadata.name, { packaged })],
];

const packagedIn = ({ files }: Content, helmChart: KubeObject): Packaged | undefined =>
  files?.[pathOf(helmChart)]?.[0]?.packaged as Packaged | undefined;

/** Undefined where the commit does not say. */
export function packagedChart(content: Content, helmChart: KubeObject): Chart | undefined {
  const packaged = packagedIn(content, helmChart);
  if (!packaged) return undefined;
  if ('error' in packaged) return fail({ message: packaged.error });
  const { name, version, digest } = packaged;
  return { name, version, manifests: [internalObject('Chart', name, { digest })] };
}

export function packagingComplaint(content: Content, helmChart: KubeObject): typeof say.referenceInvalid | undefined {
  const packaged = packagedIn(content, helmChart);
  return packaged && 'stage' in packaged ? say[packaged.stage] : undefined;
}
