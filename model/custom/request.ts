import type { Json } from '../../src/engine/json.js';
import type { Message } from '../../src/engine/system.js';
import type { Write } from '../kubernetes/cluster/server.js';
import type { GroupKind, ObjectKey } from '../kubernetes/object.js';
import type { Failure } from '../runtime/client.js';
import type { SourceLocation } from '../world/scenario.js';
import type { SeenMoment } from './clock/stamps.js';
import type { GrowthWatch } from './growth.js';
import type { KindNames } from './kind-names.js';
import type { Modelled } from './needs.js';
import type { Reach } from './reach.js';
import type { Indexes, Selection } from './selection.js';

/** What the calls of one controller have in common. */
export interface ReconcilerSetting {
  /** Names the controller in mistakes. */
  readonly who: string;
  readonly kinds: KindNames;
  readonly modelled: Modelled;
  readonly reach: Reach;
  readonly indexes: Indexes;
  readonly growth: GrowthWatch;
  readonly memory: { readonly name: string; readonly initial: Json | undefined };
}

/** One call of a reconciler, as data. */
export type Request = { readonly location?: SourceLocation } & (
  | { readonly type: 'get'; readonly key: ObjectKey; readonly live: boolean }
  | { readonly type: 'list'; readonly kind: GroupKind; readonly live: boolean; readonly selection: Selection }
  /** The orders of the reply at the index `list`, grouped by what the reconciler does next. */
  | { readonly type: 'order'; readonly list: number; readonly groups: readonly { orders: number[]; names: string }[] }
  /** With `generates`, the key's name is a generateName. */
  | { readonly type: 'write'; readonly key: ObjectKey; readonly write: Write; readonly generates?: boolean }
  | { readonly type: 'recall' | 'leads' }
  /** With `expected`, it is done only if the memory is still that, and the reply says whether it was. */
  | {
      readonly type: 'remember';
      readonly value?: Json;
      readonly hidden: readonly string[];
      readonly expected?: { readonly memory?: Json };
    }
  | { readonly type: 'call'; readonly service: string; readonly event: Message; readonly hidden: readonly string[] }
);

export type Reply = {
  readonly to: Request['type'];
  readonly value?: Json;
  readonly failure?: Failure;
  /** Which request it answers, if several were open. */
  readonly slot?: number;
  /** For a cached list: the orders that it may still turn out to have had. */
  readonly orders?: readonly number[];
  /** The moment that the request was the first to store. */
  readonly present?: number;
  readonly moments?: readonly SeenMoment[];
};
