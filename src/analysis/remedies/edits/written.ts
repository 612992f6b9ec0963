import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { displayKey, type KubeObject, type ObjectKey } from '../../../../model/kubernetes/object.js';
import { remoteNamed } from '../../../../model/remotes/remote.js';
import type { ClusterView } from '../../../../model/runtime/definition.js';
import type { TimelineStep } from '../../../../model/world/scenario.js';
import type { Json } from '../../../engine/json.js';
import { isManifestOf } from '../../findings/lacks.js';
import { lastApplyOf } from '../remedy-catalogue.js';
import { type FieldChange, fieldAt, fieldName, withNamespace } from './edit.js';

/** The manifests that are the user's to edit: those in a remote's files, and those that the user applied. */
export class Written {
  constructor(
    readonly cluster: ClusterView,
    private readonly timeline: readonly TimelineStep[],
  ) {}

  get remotes() {
    return Object.keys(this.cluster.world.scenario.remotes).map((name) => remoteNamed(this.cluster, name));
  }

  inGit(key: ObjectKey): KubeObject | undefined {
    const manifests = this.remotes.flatMap(({ head }) => Object.values(head?.files ?? {}).flat());
    return manifests.findLast((each) => isManifestOf(each, key));
  }

  applied(key: ObjectKey): KubeObject | undefined {
    return lastApplyOf(key, this.timeline)?.manifests.at(-1);
  }

  manifest(key: ObjectKey): KubeObject | undefined {
    const found = this.inGit(key) ?? this.applied(key);
    return found && withNamespace(found, key);
  }

  /** No change if the manifest is not the user's, as in a chart, or if a variable stands in the field. */
  set(object: ObjectKey, path: FieldPath, value: Json | undefined): FieldChange[] {
    const manifest = this.manifest(object);
    const was = fieldAt(manifest, path);
    return !manifest || was === value || (typeof was === 'string' && was.includes('${'))
      ? []
      : [{ object, path, was, value }];
  }

  append(object: ObjectKey, path: FieldPath, item: Json): FieldChange[] {
    const list = fieldAt(this.manifest(object), path);
    return this.set(object, [...path, Array.isArray(list) ? list.length : 0], item);
  }
}

/** For a change of a name or a switch. */
export function sentenceOn({ object, path, was, value }: FieldChange): string {
  const what =
    was === undefined ? `set ${fieldName(path)} to ${value}` : `change ${fieldName(path)} from ${was} to ${value}`;
  return `In ${displayKey(object)}, ${what}.`;
}
