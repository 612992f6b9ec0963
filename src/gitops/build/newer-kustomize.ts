// What the kustomize on PATH may refuse although the one that is built into the cluster's Flux accepts it.
// Source: kustomize-controller's go.mod at each release, and the differences between those tags of kustomize.
import { isWithin } from '../../../model/flux/releases.js';
import { configurationIn } from '../read/manifests.js';
import { type TreeFile, textFile } from '../read/tree.js';
import { lenientConfiguration } from './lenient.js';

/** kustomize api/v0.17.1 internal/plugins/builtinconfig/loaddefaultconfig.go. */
const STRICT_CONFIGURATIONS = '2.3.0';

/** Each complaint, with the first release of Flux whose kustomize makes it. */
const NEWER_COMPLAINTS: readonly (readonly [complaint: RegExp, from: string])[] = [
  // api/v0.13.4 filters/replacement/replacement.go, and types/kustomization.go.
  [/unable to find (or create )?field .* in replacement target/, '2.0.0'],
  [/Kustomization\.patches of type|unknown field "inventory"/, '2.0.0'],
  // api/v0.16.0 types/kustomization.go.
  [/kustomization\.yaml is empty/, '2.2.0'],
  // api/v0.17.3 internal/target/kusttarget_configplugin.go.
  [/failed to merge labels/, '2.4.0'],
  // api/v0.20.1 and v0.21.1 filters/replacement/replacement.go.
  [/value and resource selectors are mutually exclusive/, '2.7.0'],
  [/error creating target selector|structured data/, '2.8.0'],
];

/** A file of an overlay's `configurations`, without what the kustomize of that release of Flux ignores. */
export function asReadBy(flux: string, file: TreeFile): TreeFile {
  if (isWithin(flux, { from: STRICT_CONFIGURATIONS })) return file;
  return textFile(file.origin, JSON.stringify(lenientConfiguration(configurationIn(file))));
}

export const isNewerComplaint = (flux: string, message: string): boolean =>
  NEWER_COMPLAINTS.some(([complaint, from]) => complaint.test(message) && !isWithin(flux, { from }));
