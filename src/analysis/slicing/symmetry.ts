import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { withoutDigest } from '../../../model/remotes/prebuilt.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
import type { Slice } from './slices.js';

interface Line {
  readonly text: string;
  /** Where a manifest stands, and its name. */
  readonly identity: string;
  readonly key?: ObjectKey;
}

const isManifest = (value: object): value is KubeObject =>
  ['apiVersion', 'kind'].every((key) => typeof valueAt(value as Json, key) === 'string') &&
  isJsonObject(valueAt(value as Json, 'metadata'));

/** The value as lines, in which the order of a list of manifests plays no part. */
function linesOf(value: unknown, path = ''): Line[] {
  if (typeof value !== 'object' || value === null) return [{ text: `${path} ${JSON.stringify(value)}`, identity: '' }];
  if (isManifest(value))
    return [
      { text: `${path} ${JSON.stringify(value)}`, identity: `${path} ${value.metadata.name}`, key: keyOf(value) },
    ];
  const isUnordered = (item: unknown): boolean => Array.isArray(value) && isManifest(Object(item));
  const entries = Object.entries(value).filter(([key]) => key !== 'location');
  if (entries.length === 0) return [{ text: path, identity: '' }];
  return entries.flatMap(([key, item]) => linesOf(item, isUnordered(item) ? path : `${path} ${withoutDigest(key)}`));
}

/** Matches any of the names, where it is a whole word. Of two that fit it takes the longer. */
function patternOf(names: readonly string[]): RegExp {
  const quoted = names.toSorted((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, '\\$&'));
  return new RegExp(`(?<![A-Za-z0-9])(?:${quoted.join('|')})(?![A-Za-z0-9])`, 'g');
}

const nameOf = (key: ObjectKey): string => parseKey(key).name;

/** Finds slices that differ only in their names, such as two releases that are written alike. */
export class Symmetry {
  private lines: readonly Line[] | undefined;
  private readonly portraits = new WeakMap<Slice, Map<string, string>>();

  constructor(private readonly scenario: Scenario) {}

  /** Whether all that the scenario says of one slice's own names, it says of the other's. `all` are the objects there are. */
  mirrors(one: Slice, other: Slice, all: Slice): boolean {
    const ownNames = (slice: Slice, rest: Slice): string[] => {
      const names = [...new Set(slice.filter((key) => !rest.includes(key)).map(nameOf))];
      // A name that is another with something before it, as a HelmChart's is, follows from that other.
      return names.filter((name) => !names.some((part) => name.endsWith(`-${part}`)));
    };
    if (one.length !== other.length) return false;
    const [mine, theirs] = [ownNames(one, other), ownNames(other, one)];
    if (mine.length === 0 || mine.length !== theirs.length) return false;
    return this.portrait(one, mine, all) === this.portrait(other, theirs, all);
  }

  /** The slice, and each line that has one of the names, with the names replaced by their places. */
  private portrait(slice: Slice, own: readonly string[], all: Slice): string {
    const known = this.portraits.get(slice) ?? new Map<string, string>();
    this.portraits.set(slice, known);
    const made =
      known.get(String(own)) ??
      this.draw(
        slice,
        own.toSorted((a, b) => a.length - b.length),
        all,
      );
    known.set(String(own), made);
    return made;
  }

  private draw(slice: Slice, own: readonly string[], all: Slice): string {
    const { timeline, remotes, cluster, controllers, known } = this.scenario;
    this.lines ??= linesOf({ timeline, remotes, cluster, controllers, known });
    const mentions = (text: string): boolean => own.some((name) => text.includes(name));
    // Siblings such as `team-a-web` have the name `team-a` in theirs, but are no part of the slice.
    const members = slice.map(nameOf);
    const siblings = [...new Set(all.map(nameOf))].filter((name) => mentions(name) && !members.includes(name));
    const pattern = patternOf([...own, ...siblings]);
    const namesIn = (text: string): string[] => text.match(pattern) ?? [];
    const blanked = (text: string): string =>
      text.replace(pattern, (name) => (own.includes(name) ? `\0${own.indexOf(name)}` : name));
    // An object outside the slice is only stored, so it makes no difference that it refers to one within.
    const isOutside = (key = ''): boolean => all.includes(key) && !slice.includes(key) && !own.includes(nameOf(key));
    const lines = this.lines.filter(
      ({ text, identity, key }) =>
        mentions(text) &&
        !isOutside(key) &&
        namesIn(text).some((name) => own.includes(name)) &&
        namesIn(identity).every((name) => own.includes(name)),
    );
    return [...slice, ...lines.map(({ text }) => text)].map(blanked).sort().join('\n');
  }
}
