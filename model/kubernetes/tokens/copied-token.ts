import { DAY } from '../../../src/engine/duration.js';
import type { Transaction } from '../../../src/engine/system.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Family } from '../../runtime/definition.js';
import { accountTokenMachine, TOKEN_LIMITS } from './account-token.js';

const FAMILY = 'account-token';
const nameOf = (process: string): string => `service account token of ${process}`;

/** A restart makes a new pod, whose token is new. */
export const TOKEN_FAMILIES: Readonly<Record<string, Family>> = {
  [FAMILY]: {
    lifetime: 'memory',
    component: (process, { scenario }) => ({
      machine: accountTokenMachine,
      input: { name: nameOf(process), limit: TOKEN_LIMITS[scenario.cluster.profile] },
    }),
  },
};

/** The process keeps the token that is now in its file, and never reads the file again. */
export function copyToken(tx: Transaction, process: string): void {
  tx.send(`${FAMILY} ${process}`, { type: 'copy' });
}

/**
 * A request with the copied token, if there is one: audited once it is stale, refused once it has expired.
 * Source: kubernetes v1.34.3, pkg/serviceaccount/claims.go.
 */
export function presentCopiedToken(client: Client): void {
  const process = client.process.name;
  const { value } = client.tx.peek(`${FAMILY} ${process}`);
  if (value !== 'stale' && value !== 'expired') return;
  const days = Math.floor(TOKEN_LIMITS[client.world.scenario.cluster.profile] / DAY);
  const text =
    `${process} keeps using the service account token that it read at start-up, although the kubelet has replaced it. ` +
    `The API server audits that token as stale after an hour, and refuses it after ${days} days.`;
  const event = value === 'stale' ? 'used' : 'refused';
  client.note({ kind: 'token', name: nameOf(process), event, object: client.key, text });
  if (value === 'expired') {
    client.cause(text);
    fail({ code: 401, reason: 'Unauthorized', message: 'Unauthorized' });
  }
  // States hold no clock, so the number of seconds is left open.
  const annotation = `subject: system:serviceaccount:flux-system:${process}, seconds after warning threshold: <n>`;
  client.note({ kind: 'audit', text: `authentication.k8s.io/stale-token: ${annotation}` });
}
