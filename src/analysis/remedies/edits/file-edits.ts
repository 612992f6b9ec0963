// Makes an edit's changes in the text of the files that hold the manifests.
import { posix } from 'node:path';
import { type Document, isNode } from 'yaml';
import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import { asList } from '../../../../model/kubernetes/plain-data.js';
import type { Scenario } from '../../../../model/world/scenario.js';
import { isJsonObject, type Json, valueAt } from '../../../engine/json.js';
import type { Spot } from '../../../gitops/point/spots.js';
import { originOf, type RepositoryLayout } from '../../../gitops/read/read-tree.js';
import { isManifestOf } from '../../findings/lacks.js';
import {
  type Addition,
  type Change,
  type FieldChange,
  fieldAt,
  fits,
  type Move,
  movedFile,
  withNamespace,
} from './edit.js';
import { patchOver, withWord } from './patched-field.js';
import { documentsIn, jsonOf, lineEndOf, printed, withSplice } from './splice.js';

/** Where a manifest stands in a file. */
type Place = {
  readonly file: string;
  readonly document: number;
  readonly path: FieldPath;
  readonly manifest: KubeObject;
};

const OVERLAY_FILES = ['kustomization.yaml', 'kustomization.yml'];

function manifestsIn(value: Json | undefined, path: FieldPath = []): Pick<Place, 'path' | 'manifest'>[] {
  if (typeof value !== 'object' || value === null) return [];
  if (isJsonObject(value) && typeof value.kind === 'string' && isJsonObject(value.metadata) && value.metadata.name)
    return [{ path, manifest: value as KubeObject }];
  return Object.entries(value).flatMap(([key, child]) =>
    manifestsIn(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

export class FileEdits {
  /** The new text of each file that changes. Undefined for one that goes. */
  readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly scenario: Scenario,
    private readonly read: (file: string) => string | undefined,
    private readonly layout: RepositoryLayout | undefined,
  ) {}

  /** False if the change can't be made in the files. */
  make(change: Change): boolean {
    if ('keys' in change) return true;
    if ('beside' in change) return this.add(change);
    return 'folder' in change ? this.move(change) : this.set(change);
  }

  private text(file: string): string {
    return (this.texts.has(file) ? this.texts.get(file) : this.read(file)) ?? '';
  }

  /** A scenario can have several versions of a manifest. In a repository, an overlay may have changed its name. */
  private placesOf(key: ObjectKey): Place[] {
    const location = this.scenario.locations?.get(key);
    const { kind, name } = parseKey(key);
    const own = !this.layout ? this.scenario.file : undefined;
    const all = [...new Set([location?.file ?? [], (this.scenario.locations?.size && own) || []].flat())].flatMap(
      (file) =>
        documentsIn(this.text(file)).flatMap((parsed, document) =>
          manifestsIn(jsonOf(parsed)).map((found) => ({ ...found, file, document })),
        ),
    );
    const exact = all.filter(
      ({ manifest, path }) => isManifestOf(manifest, key) && path[2] !== 'charts' && path[2] !== 'publish',
    );
    if (exact.length > 0 || !this.layout) return exact;
    const renamed = all.filter(({ manifest }) => manifest.kind === kind && name.includes(manifest.metadata.name));
    return renamed.length === 1 ? renamed : [];
  }

  private splice(
    { file, document }: Pick<Place, 'file' | 'document'>,
    path: FieldPath,
    value: Json | undefined,
  ): boolean {
    const text = withSplice(this.text(file), document, path, value);
    if (text !== undefined) this.texts.set(file, text);
    return text !== undefined;
  }

  private set(change: FieldChange): boolean {
    const { provenance } = this.scenario;
    const patch = provenance && this.layout && patchOver(provenance, this.layout.top, change);
    if (patch) return this.setInPatch(patch.spot, change);
    // Any edit of an encrypted manifest would break its checksum.
    const places = this.placesOf(change.object).filter(({ manifest }) => fits(manifest, change) && !manifest.sops);
    return (
      places.length > 0 && places.every((place) => this.splice(place, [...place.path, ...change.path], change.value))
    );
  }

  private setInPatch(spot: Spot | undefined, { value }: FieldChange): boolean {
    const text = spot && typeof value === 'string' && withWord(this.text(spot.file), spot, value);
    if (text) this.texts.set(spot.file, text);
    return Boolean(text);
  }

  private add({ beside, value }: Addition): boolean {
    const places = this.placesOf(beside);
    const added = places.map((place) => {
      const text = this.text(place.file);
      if (place.path.length === 0) {
        const more = `${text.endsWith('\n') ? '' : '\n'}---\n${printed(value)}`;
        return Boolean(this.texts.set(place.file, text + more.replaceAll('\n', lineEndOf(text))));
      }
      const list = fieldAt(jsonOf(documentsIn(text)[place.document] as Document.Parsed), place.path.slice(0, -1));
      return Array.isArray(list) && this.splice(place, [...place.path.slice(0, -1), list.length], value);
    });
    return added.length > 0 && added.every(Boolean);
  }

  private move(move: Move): boolean {
    const places = this.placesOf(move.object).reverse();
    const moved = places.map((place) => {
      if (this.layout) return place.path.length === 0 && this.moveDocument(place, move, originOf(this.layout, '.'));
      // In a scenario it stands in the list of one of a remote's `files`.
      const files = place.path.slice(0, -2);
      const manifest = withNamespace(place.manifest, move.object);
      return (
        files.at(-1) === 'files' &&
        this.splice(place, place.path, undefined) &&
        this.splice(place, [...files, movedFile(move)], [manifest])
      );
    });
    return moved.length > 0 && moved.every(Boolean);
  }

  private moveDocument({ file, document, manifest }: Place, move: Move, root: string): boolean {
    const text = this.text(file);
    const documents = documentsIn(text);
    const endOf = (index: number): number => documents[index]?.range[2] ?? 0;
    const [start, end] = [endOf(document - 1), endOf(document)];
    const target = posix.join(root, movedFile(move));
    if (this.text(target) !== '') return false;
    this.texts.set(target, text.slice(start, end).replace(/^\uFEFF?---\r?\n/, ''));
    const remains = documents.some(
      ({ contents }, index) => index !== document && isNode(contents) && contents.toJSON() !== null,
    );
    this.texts.set(file, remains ? text.slice(0, start) + text.slice(end) : undefined);
    if (!remains) this.unlist(file);
    const { namespace } = parseKey(move.object);
    return (
      !namespace ||
      manifest.metadata.namespace === namespace ||
      this.splice({ file: target, document: 0 }, ['metadata', 'namespace'], namespace)
    );
  }

  /** Takes a file that is gone out of the overlays above it. */
  private unlist(gone: string): void {
    for (let folder = gone; folder !== posix.dirname(folder); ) {
      folder = posix.dirname(folder);
      for (const file of OVERLAY_FILES.map((name) => posix.join(folder, name))) {
        const [overlay] = documentsIn(this.text(file));
        const resources = asList(
          overlay && overlay.errors.length === 0 ? valueAt(jsonOf(overlay), 'resources') : undefined,
        );
        const index = resources.findIndex((each) => posix.join(folder, String(each)) === gone);
        if (index >= 0) this.splice({ file, document: 0 }, ['resources', index], undefined);
      }
    }
  }
}
