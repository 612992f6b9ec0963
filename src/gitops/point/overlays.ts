import { posix } from 'node:path';
import { textAt } from '../../../model/flux/kinds/references.js';
import { OVERLAY_NAMES } from '../build/overlay-files.js';
import { itemsAt, type SourceFiles, type Spot, spotAt } from './spots.js';

const PATCH_FIELDS = ['patchesStrategicMerge', 'patches', 'patchesJson6902'];

/** A strategic merge patch, or a list of JSON patch operations. */
export interface Patch {
  readonly body: Spot;
  readonly target: Spot | undefined;
}

/** The overlays of one build. The last is the spec of the Flux object that asks for it, which has the same fields. */
export class Overlays {
  readonly all: readonly Spot[];

  constructor(
    private readonly source: SourceFiles,
    private readonly files: readonly string[],
    readonly spec: Spot | undefined,
  ) {
    const own = files.filter((file) => OVERLAY_NAMES.includes(posix.basename(file)));
    this.all = [...own.flatMap((file) => source.documentsIn(file).slice(0, 1)), ...(spec ? [spec] : [])];
  }

  /** The file of the build that an entry of an overlay names: a folder stands for its overlay. */
  fileNamedBy({ file, value }: Spot): string | undefined {
    const path = posix.join(posix.dirname(file), String(value)).replace(/\/$/, '');
    return [path, ...OVERLAY_NAMES.map((name) => posix.join(path, name))].find((one) => this.files.includes(one));
  }

  /** The overlays that act on the objects of a file, in the order in which they do. */
  actingOn(file: string): Spot[] {
    const chain: Spot[] = [];
    for (let inner = this.listing(file); inner && !chain.includes(inner); inner = this.listing(inner.file))
      chain.push(inner);
    // Components that no overlay lists come from the spec.
    const added = this.all.filter((one) => textAt(one.value, 'kind') === 'Component' && !this.listing(one.file));
    const withComponents = new Set<Spot>();
    const add = (overlay: Spot, depth = 0): void => {
      if (depth < this.all.length) for (const component of this.named(overlay, 'components')) add(component, depth + 1);
      withComponents.add(overlay);
    };
    for (const overlay of [...chain, ...added, ...(this.spec ? [this.spec] : [])]) add(overlay);
    return [...withComponents];
  }

  patchesOf(overlay: Spot): Patch[] {
    return PATCH_FIELDS.flatMap((field) => itemsAt(overlay, field)).flatMap((entry) => {
      const given = spotAt(entry, 'patch') ?? spotAt(entry, 'path') ?? entry;
      const file = this.fileNamedBy(given);
      const inline = typeof given.value === 'string' ? () => this.source.documentsWithin(given) : () => [given];
      const bodies = file ? this.source.documentsIn(file) : inline();
      return bodies.map((body) => ({ body, target: spotAt(entry, 'target') }));
    });
  }

  private named(overlay: Spot, field: string): Spot[] {
    const files = overlay === this.spec ? [] : itemsAt(overlay, field).map((entry) => this.fileNamedBy(entry));
    return this.all.filter((one) => one !== this.spec && files.includes(one.file));
  }

  private listing(file: string): Spot | undefined {
    const entries = (overlay: Spot): Spot[] =>
      ['resources', 'bases', 'components'].flatMap((one) => itemsAt(overlay, one));
    return this.all.find((one) => one !== this.spec && entries(one).some((entry) => this.fileNamedBy(entry) === file));
  }
}
