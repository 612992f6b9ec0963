import type { Json, JsonObject } from '../json.js';

let count = 0;

/** The keys of an object, in their order. Objects come in few shapes, so each list is made once and sorted once. */
export class KeyList {
  readonly id = ++count;
  /** Most lists go on in only one way, which needs no map. */
  private longer: KeyList | undefined;
  private others: Map<string, KeyList> | undefined;
  private order: { readonly sorted: KeyList; readonly places: readonly number[] } | undefined;
  private blank: { readonly keys: readonly string[]; readonly object: JsonObject } | undefined;

  constructor(
    private readonly shorter?: KeyList,
    private readonly last = '',
  ) {}

  and(key: string): KeyList {
    this.longer ??= new KeyList(this, key);
    if (this.longer.last === key) return this.longer;
    this.others ??= new Map();
    let list = this.others.get(key);
    if (!list) {
      list = new KeyList(this, key);
      this.others.set(key, list);
    }
    return list;
  }

  /** The same keys sorted, and the place that each of those has here. */
  get inOrder(): NonNullable<KeyList['order']> {
    this.order ??= this.sort();
    return this.order;
  }

  objectOf(values: readonly Json[]): JsonObject {
    this.blank ??= blankWith(this.unfold().keys);
    const { keys } = this.blank;
    // A copy has all its keys already, so even `__proto__` is assigned as plain data.
    const object = { ...this.blank.object };
    for (let index = 0; index < keys.length; index++) object[keys[index] as string] = values[index];
    return object;
  }

  private sort(): NonNullable<KeyList['order']> {
    const { keys, empty } = this.unfold();
    const places = keys.map((_, index) => index).sort((a, b) => ((keys[a] as string) < (keys[b] as string) ? -1 : 1));
    return { sorted: places.reduce((list, at) => list.and(keys[at] as string), empty), places };
  }

  private unfold(): { keys: string[]; empty: KeyList } {
    const keys: string[] = [];
    let list: KeyList = this;
    for (; list.shorter; list = list.shorter) keys.push(list.last);
    return { keys: keys.reverse(), empty: list };
  }
}

const blankWith = (keys: readonly string[]) => ({ keys, object: Object.fromEntries(keys.map((key) => [key, null])) });
