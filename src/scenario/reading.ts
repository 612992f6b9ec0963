import { keyOf, type ObjectKey } from '../../model/kubernetes/object.js';
import type { Manifests } from '../../model/world/action.js';
import type { SourceLocation } from '../../model/world/scenario.js';
import type { Field } from './field.js';
import type { Names } from './names.js';
import type { LocatedManifest, ManifestReader } from './read-manifests.js';

/** One pass over a scenario: how it resolves names, and where it found each manifest first. */
export class Reading {
  readonly locations = new Map<ObjectKey, SourceLocation>();

  constructor(
    readonly names: Names,
    private readonly reader: ManifestReader,
  ) {}

  /** Manifests that a step sends to the server. */
  applied(field: Field): Manifests {
    const found = this.reader.read(field);
    if (found.length === 0) field.fail('has no manifests');
    return found.map(({ manifest, location }) => this.note({ manifest: this.names.applied(manifest), location }));
  }

  /** Manifests in Git or in a chart, whose namespaces stay as written. */
  stored(field: Field): Manifests {
    return field.present ? this.reader.read(field).map((found) => this.note(found)) : [];
  }

  private note({ manifest, location }: LocatedManifest): Manifests[number] {
    if (location && !this.locations.has(keyOf(manifest))) this.locations.set(keyOf(manifest), location);
    return manifest;
  }
}
