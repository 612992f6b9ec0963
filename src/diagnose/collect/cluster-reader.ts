import pLimit from 'p-limit';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { type Answer, FORBIDDEN, kubectl, type ReadCommand } from './kubectl.js';

/** A text as a user would paste it: the command, and then its output. */
export type Collected = { readonly file: string; readonly text: string };

export interface Resource {
  /** With its group, as kubectl takes it. */
  readonly name: string;
  readonly isClusterWide?: boolean;
  /** Only this namespace is read. */
  readonly namespace?: string;
  readonly flags?: readonly string[];
  /** Reads kubectl's output, if `flags` ask for another than JSON. */
  readonly parse?: (text: string) => KubeObject[] | undefined;
}

export type Listing = { readonly resource: string; readonly scope: readonly string[]; readonly items: KubeObject[] };

const AT_ONCE = 6;

/** A wrapper around kubectl may add a banner or colours. */
function itemsIn(text: string): KubeObject[] | undefined {
  try {
    const { items } = JSON.parse(text);
    return Array.isArray(items) ? items : undefined;
  } catch {
    return undefined;
  }
}

/** Makes the calls, and remembers what it was not allowed or able to read. */
export class ClusterReader {
  private readonly slots = pLimit(AT_ONCE);
  private readonly gaps: { what: string; why: string }[] = [];

  constructor(
    private readonly context: string,
    /** Where a user who may not list a kind in all namespaces can still look. */
    private readonly home: string,
    private readonly isConfined: boolean,
  ) {}

  call(command: ReadCommand, args: readonly string[]): Promise<Answer> {
    return this.slots(() => kubectl(this.context, command, args));
  }

  missed(what: string, why: string): undefined {
    this.gaps.push({ what, why });
    return undefined;
  }

  /** One sentence for each reason. */
  get notes(): string[] {
    const sorted = this.gaps.toSorted((a, b) => (a.what < b.what ? -1 : 1));
    return [...groupBy(sorted, ({ why }) => why)].map(
      ([why, gaps]) => `Not read (${why}): ${gaps.map(({ what }) => what).join(', ')}.`,
    );
  }

  async list(resource: Resource): Promise<Listing | undefined> {
    const {
      name,
      isClusterWide,
      namespace = this.isConfined ? this.home : undefined,
      flags = ['-o', 'json'],
      parse = itemsIn,
    } = resource;
    const scope = isClusterWide ? [] : namespace ? ['-n', namespace] : ['-A'];
    const { text, refusal } = await this.call('get', [name, ...scope, ...flags]);
    if (!refusal) {
      const items = parse(text);
      return items
        ? { resource: name, scope, items }
        : this.missed(name, 'kubectl printed something other than a list');
    }
    if (refusal !== FORBIDDEN || scope[0] !== '-A') {
      const isNarrowed = resource.namespace !== undefined && resource.namespace !== this.home;
      return this.missed(isNarrowed ? `${name} in ${namespace}` : name, refusal);
    }
    const own = await this.list({ ...resource, namespace: this.home });
    if (own) this.missed(name, `${FORBIDDEN} outside the namespace ${this.home}`);
    return own;
  }
}

/** A listing from which objects were dropped must not pass for a whole one, so it is given without its command. */
export function documentOf({ resource, scope, items }: Listing, keep?: (item: KubeObject) => boolean): Collected {
  const command = `kubectl get ${[resource, ...scope].join(' ')}`;
  const list = { apiVersion: 'v1', kind: 'List', items: keep ? items.filter(keep) : items };
  return { file: command, text: `${keep ? '' : `$ ${command} -o json\n`}${JSON.stringify(list, null, 1)}\n` };
}
