// A cached list has no order: it comes from a Go map. Source: controller-runtime v0.24.1,
// pkg/cache/internal/cache_reader.go; client-go v0.34.3, tools/cache/thread_safe_store.go.
// A reply keeps all the orders that have made no difference so far, and the search branches only when one does.
import { type Json, jsonEqual } from '../../src/engine/json.js';
import { displayKey, type KubeObject, keyOf } from '../kubernetes/object.js';
import type { Client } from '../runtime/client.js';
import type { Reply, Request } from './request.js';

const SOME_ORDERS =
  'A cached list of more than three objects is tried in each rotation, forwards and backwards, and not in every order.';

/** The orders in which a list is tried: each rotation, forwards and backwards. Up to three items, that is every order. */
export function ordersOf(client: Client, length: number): number[] | undefined {
  if (length > 3) client.note({ kind: 'assumption', text: SOME_ORDERS });
  return length < 2 ? undefined : Array.from({ length: length === 2 ? 2 : 2 * length }, (_, order) => order);
}

/** The reply's value, in the first of its orders. */
export function inOrder({ value, orders: [order = 0] = [] }: Reply): Json | undefined {
  if (order === 0 || !Array.isArray(value)) return value;
  const items = order % 2 === 0 ? value : value.toReversed();
  const start = Math.floor(order / 2);
  return [...items.slice(start), ...items.slice(0, start)];
}

/** The choice that is due if the orders of some list lead to different moves. `usual` is the move in the first. */
export function splitByOrder(
  replies: readonly Reply[],
  usual: Json,
  moveAfter: (replies: readonly Reply[]) => Json,
): Request | undefined {
  for (const [index, reply] of replies.entries()) {
    const [first = 0, ...others] = reply.orders ?? [];
    const groups = [{ move: usual, orders: [first] }];
    for (const order of others) {
      const move = moveAfter(replies.with(index, { ...reply, orders: [order] }));
      const group = groups.find((each) => jsonEqual(each.move, move));
      if (group) group.orders.push(order);
      else groups.push({ move, orders: [order] });
    }
    if (groups.length < 2) continue;
    const namesIn = (orders: number[]): string =>
      (inOrder({ ...reply, orders }) as KubeObject[]).map((object) => displayKey(keyOf(object))).join(', ');
    return { type: 'order', list: index, groups: groups.map(({ orders }) => ({ orders, names: namesIn(orders) })) };
  }
  return undefined;
}

export function chooseOrder(client: Client, { list, groups }: Request & { type: 'order' }): Json {
  const options = groups.map(({ orders }) => `order ${orders[0]}`);
  const { orders, names } = groups[options.indexOf(client.tx.choose(options))] as (typeof groups)[number];
  client.tell(orders.includes(0) ? 'detail' : 'event', `has its cached list in the order ${names}`);
  return { list, orders };
}

/** A choice of order is no call of the reconciler's. It only narrows the reply to the list. */
export function withReply(replies: readonly Reply[], reply: Reply): readonly Reply[] {
  if (reply.to !== 'order') return [...replies, reply];
  const { list, orders } = reply.value as { list: number; orders: number[] };
  return replies.with(list, { ...(replies[list] as Reply), orders });
}
