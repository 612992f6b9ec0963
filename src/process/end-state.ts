// Compares the clusters that two runs leave, apart from what differs between any two runs.
import { displayKey, type KubeObject, type ObjectKey, objectKey, parseKey } from '../../model/kubernetes/object.js';
import { groupBy } from '../engine/collections.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { hideSecrets } from '../secrets/places.js';
import { isBackground, withoutTimes } from './substance.js';

export interface Snapshot {
  readonly objects: ReadonlyMap<ObjectKey, KubeObject>;
  /** Every object that the run has had, with the prefix of its name if the server made that up. */
  readonly names: ReadonlyMap<ObjectKey, string | undefined>;
  /** The run's own ports and folder, each with the word that stands for it. */
  readonly own: ReadonlyMap<string, string>;
}

/** By object, and then by path, the sorted values. Objects whose names are made up share an entry. */
type Flat = Map<ObjectKey, Map<string, string[]>>;

export interface Difference {
  readonly object: ObjectKey;
  readonly path: string;
  readonly text: string;
}

const COUNT = '';
const IS_SET = ' being set';
const UID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
/** These tell how the object came to be as it is, and so does a condition's wording. */
const HISTORY =
  /^metadata\.(managedFields|uid|creationTimestamp|generation)$|(resourceVersion|requestedAt|lastHandled\w+At)$|conditions\[.*\]\.(?!status$)/i;
const LONGEST_VALUE = 160;

function starred(key: ObjectKey, prefix: string | undefined): ObjectKey {
  const { groupKind, namespace } = parseKey(key);
  return prefix === undefined ? key : objectKey(groupKind, namespace, `${prefix}*`);
}

/** The key with `*` for the part of its name that the server made up. */
export const generatedPattern = (key: ObjectKey, { names }: Snapshot): ObjectKey => starred(key, names.get(key));

function commonPrefix(names: readonly string[]): string {
  const [first = ''] = names;
  const length = [...first].findIndex((letter, at) => names.some((name) => name[at] !== letter));
  return first.slice(0, length < 0 ? undefined : length).replace(/[^-.]*$/, '');
}

/** What two runs without faults show to be stable. */
export class Norm {
  /** The paths that differ between the two, by object. `COUNT` means the whole object. */
  readonly unstable = new Map<ObjectKey, Set<string>>();
  /** The same for each earlier time that the runs were quiet. */
  private readonly unstableAt: Set<string>[] = [];
  private readonly stableKeys: ReadonlySet<ObjectKey>;
  /** By kind: how the names start that the program makes up. */
  private readonly randomNames = new Map<string, string>();
  /** The clusters of the first of the two, each time that it was quiet. */
  private readonly expected: Flat[];

  constructor(first: readonly Snapshot[], second: readonly Snapshot[]) {
    const [ours, theirs] = [first, second].map((run) => new Map(run.at(-1)?.names)) as [
      Map<ObjectKey, string | undefined>,
      Map<ObjectKey, string | undefined>,
    ];
    this.stableKeys = new Set([...ours.keys()].filter((key) => theirs.has(key)));
    const random = [...ours, ...theirs].flatMap(([key, prefix]) =>
      prefix || this.stableKeys.has(key) ? [] : parseKey(key),
    );
    for (const [kind, keys] of groupBy(random, ({ groupKind }) => groupKind))
      if (keys.length > 1) this.randomNames.set(kind, commonPrefix(keys.map(({ name }) => name)));
    this.expected = first.map((snapshot) => this.flatten(snapshot));
    for (const { object, path } of this.differences(second.at(-1) as Snapshot)) this.ignore(object, path);
    for (const [place, snapshot] of second.slice(0, -1).entries())
      this.unstableAt[place] = new Set(
        this.differences(snapshot, place).map(({ object, path }) => `${object} ${path}`),
      );
  }

  ignore(object: ObjectKey, path: string): void {
    this.unstable.set(object, (this.unstable.get(object) ?? new Set()).add(path));
  }

  /** The key with `*` for the part of its name that is made up. */
  pattern(key: ObjectKey, snapshot: Snapshot): ObjectKey {
    const { groupKind, name } = parseKey(key);
    const random = this.stableKeys.has(key) || snapshot.names.get(key) ? undefined : this.randomNames.get(groupKind);
    return random !== undefined && name.startsWith(random) ? starred(key, random) : generatedPattern(key, snapshot);
  }

  /** How a cluster differs from the one without faults, at one of its quiet times or at its end. */
  differences(snapshot: Snapshot, place = -1): Difference[] {
    const [expected, found] = [this.expected.at(place) ?? (new Map() as Flat), this.flatten(snapshot)];
    const all = [...new Set([...found.keys(), ...expected.keys()])].sort().flatMap((object) => {
      const [ours, theirs] = [found.get(object), expected.get(object)];
      const [count = 0, usual = 0] = [ours, theirs].map((fields) => fields?.get(COUNT)?.length);
      const isUnstable = (path: string) =>
        this.unstable.get(object)?.has(path) || this.unstableAt[place]?.has(`${object} ${path}`);
      if (isUnstable(COUNT)) return [];
      if (count !== usual) return [{ object, path: COUNT, text: describeCount(object, count, usual) }];
      return [...new Set([...(ours?.keys() ?? []), ...(theirs?.keys() ?? [])])].flatMap((path) => {
        const [value, other] = [ours, theirs].map((fields) => fields?.get(path)?.join(', '));
        // A field whose value is random must still be set.
        const isMissing = [value, other].some((text) => text === undefined || text === '""');
        if (value === other || isUnstable(path + IS_SET) || (!isMissing && isUnstable(path))) return [];
        const [shown, usually] = differingLines(value, other).map((text) => show(object, path, text));
        return [
          {
            object,
            path: isMissing ? path + IS_SET : path,
            text: `${displayKey(object)} ends with ${shown} as ${path}, but with ${usually} without faults.`,
          },
        ];
      });
    });
    return all.sort((a, b) => Number(b.path === COUNT) - Number(a.path === COUNT));
  }

  private flatten(snapshot: Snapshot): Flat {
    const plain = this.plainWords(snapshot);
    const flat: Flat = new Map();
    for (const [key, object] of snapshot.objects) {
      if (isBackground(object)) continue;
      const fields = flat.get(this.pattern(key, snapshot)) ?? new Map<string, string[]>();
      flat.set(this.pattern(key, snapshot), fields);
      const add = (path: string, value: string) => fields.set(path, [...(fields.get(path) ?? []), value].sort());
      const visit = (value: Json | undefined, path: string): void => {
        if (value === undefined || value === null || HISTORY.test(path) || path === 'apiVersion') return;
        // The order of a list often comes from that of a map, or of events.
        if (Array.isArray(value)) for (const item of value) visit(item, `${path}[${plain(labelOf(item))}]`);
        else if (isJsonObject(value))
          for (const [field, item] of Object.entries(value)) visit(item, `${path}${path && '.'}${plain(field)}`);
        else if (/generation$/i.test(path))
          add(path, value === object.metadata.generation ? 'the current one' : 'another one');
        else add(path, plain(JSON.stringify(value)));
      };
      add(COUNT, '');
      visit(object, '');
    }
    return flat;
  }

  /** Puts the same words for the times, uids, ports and made-up names of any run. What refers to a lost object still shows. */
  private plainWords(snapshot: Snapshot): (text: string) => string {
    const { objects, names, own } = snapshot;
    const uids = new Map(
      [...objects].map(([key, { metadata }]) => [metadata.uid, displayKey(this.pattern(key, snapshot))]),
    );
    const madeUp = [...names.keys()].flatMap((key): [string, string][] => {
      const pattern = this.pattern(key, snapshot);
      return pattern === key
        ? []
        : [[parseKey(key).name, `${parseKey(pattern).name}${objects.has(key) ? '' : ' (gone)'}`]];
    });
    const words = [...own, ...madeUp].sort(([a], [b]) => b.length - a.length);
    return (text) =>
      withoutTimes(words.reduce((rest, [word, plain]) => rest.replaceAll(word, plain), text)).replace(UID, (uid) =>
        uids.has(uid) ? `<uid of ${uids.get(uid)}>` : '<uid>',
      );
  }
}

const labelOf = (item: Json): string => (isJsonObject(item) ? String(item.name ?? item.type ?? '') : '');

function describeCount(object: ObjectKey, count: number, usual: number): string {
  const name = displayKey(object);
  if (object.endsWith('*')) return `The run ends with ${count} of ${name}, but with ${usual} without faults.`;
  return count > 0
    ? `${name} is there in the end, but not without faults.`
    : `${name} is missing in the end, but is there without faults.`;
}

/** Of two files, as a ConfigMap holds them, the first lines that differ. */
function differingLines(...values: (string | undefined)[]): (string | undefined)[] {
  const [ours, theirs] = values.map((value) => value?.split('\\n'));
  if (!ours || !theirs || ours.length + theirs.length === 2) return values;
  const at = [...ours, undefined].findIndex((line, index) => line !== theirs[index]);
  return [ours, theirs].map((lines) => `line ${at + 1} "${lines[at]?.replace(/^"|"$/g, '') ?? ''}"`);
}

/** A long value is not cut, as a part of a secret could no longer be recognised and masked. */
function show(object: ObjectKey, path: string, value: string | undefined): string {
  if (value === undefined) return 'nothing';
  const at = { kind: parseKey(object).kind, path: path.replace(/\[[^\]]*\]/g, '.0').split('.') };
  return value.length > LONGEST_VALUE ? `a text of ${value.length} characters` : hideSecrets(value, at);
}
