import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Action, RemoteAuth } from '../../../model/world/action.js';
import { HOUR, MINUTE } from '../../engine/duration.js';
import { liveAt, managersOf } from '../read/cluster-evidence.js';
import { UNNAMED } from '../read/facts.js';
import { timeOf } from '../read/values.js';
import { getCommand } from '../rebuild/commands.js';
import {
  cloudAuthOf,
  type Draft,
  INJECTED,
  longestInterval,
  MENDED,
  type RemoteDraft,
  withAction,
  withMissing,
  withRemote,
  withSteps,
} from '../rebuild/draft.js';
import type { Hypothesis, HypothesisContext, HypothesisFamily } from './hypothesis.js';

const remotesOf = ({ remotes }: Draft): RemoteDraft[] => [
  ...new Map([...remotes.values()].map((r) => [r.name, r])).values(),
];

function renewal({ name }: RemoteDraft, secret: ObjectKey): NonNullable<Hypothesis['undo']> {
  const command = `kubectl apply -f <${displayKey(secret)} with new credentials>`;
  return () => ({ action: 'renew-credentials', command, steps: [{ type: 'issueToken', remote: name, secret }] });
}

const set =
  ({ name }: RemoteDraft, at: number, change: { down?: boolean; revoke?: boolean; auth?: RemoteAuth }) =>
  (draft: Draft) =>
    withAction(draft, at, { type: 'setRemote', remote: name, ...change });

export const unreachableRemotes: HypothesisFamily = ({ draft, symptom }) =>
  remotesOf(draft).flatMap((remote) =>
    [INJECTED, 0].flatMap((at): Hypothesis[] => {
      const down = set(remote, at, { down: true });
      const back = set(remote, Math.max(MENDED, longestInterval(draft) + INJECTED), { down: false });
      const text = 'The remote could not be reached for a while, and can be again.';
      return [
        { text, idea: 'was down', since: symptom.lastFailedAt, inject: (draft) => back(down(draft)) },
        { text: 'The remote cannot be reached.', isGeneral: true, beyond: ['was down'], inject: down },
      ];
    }),
  );

export const refusingRemotes: HypothesisFamily = ({ draft }) =>
  remotesOf(draft).flatMap((remote): Hypothesis[] => {
    const { url, secret } = remote;
    const refused = { text: 'The remote accepts no credentials that it is given.', isGeneral: true };
    const closed = { auth: url.startsWith('ssh://') ? 'ssh' : 'password' } as const;
    if (!secret) return [{ ...refused, inject: (draft) => withRemote(draft, remote, closed) }];
    return [{ ...refused, undo: renewal(remote, secret), inject: set(remote, INJECTED, { revoke: true }) }];
  });

export const bareRemotes: HypothesisFamily = ({ draft }) =>
  remotesOf(draft).flatMap((remote) =>
    [{ bare: true }, { refs: [UNNAMED] }].map((lack) => ({
      text: 'The remote does not have what is asked of it.',
      isGeneral: true,
      inject: (draft) => withRemote(draft, remote, lack),
    })),
  );

/** The remote's tokens expire, and the Secret either is or is not refreshed. */
export const agedTokens: HypothesisFamily = (context) =>
  remotesOf(context.draft).flatMap((remote) => (remote.secret ? tokenHypotheses(context, remote, remote.secret) : []));

function tokenHypotheses(
  { cluster, symptom }: HypothesisContext,
  remote: RemoteDraft,
  secret: ObjectKey,
): Hypothesis[] {
  const cloud = cloudAuthOf(remote.url);
  const auth = cloud ?? 'ecr';
  const life = auth === 'ecr' ? 12 * HOUR : auth === 'acr' ? 3 * HOUR : HOUR;
  const seen = liveAt(cluster, secret);
  const writes = (seen ? managersOf(seen) : []).map(({ time }) => timeOf(time) ?? 0);
  const written = writes.length > 0 ? Math.max(...writes) : undefined;
  const stamp = seen?.quoteAt('metadata', 'managedFields', String(writes.indexOf(written ?? 0)), 'time');
  const quotes = written !== undefined && stamp ? [stamp] : [];
  const failed = symptom.lastFailedAt ?? cluster.now ?? 0;
  const issue: Action = { type: 'issueToken', remote: remote.name, secret };
  const expiring = (draft: Draft): Draft => withRemote(draft, remote, { auth });
  const shared = {
    takes: life + HOUR,
    rare: cloud === undefined,
    quotes,
    check: getCommand(secret, `-o jsonpath='{.metadata.managedFields[*].time}' --show-managed-fields`),
  };
  const neglected = {
    ...shared,
    text: `The token in ${displayKey(secret)} has expired, and nothing refreshes it.`,
    undo: renewal(remote, secret),
    inject: expiring,
  };
  const rotated = {
    ...shared,
    text: `${displayKey(secret)} is refreshed in time, but an earlier token is still being sent.`,
    idea: 'cached',
    inject: (draft: Draft) =>
      withSteps(withMissing(expiring(draft), secret), { at: 0, every: life / 2, action: issue }),
  };
  if (written === undefined) return [neglected, rotated];
  if (written <= failed) return [failed - written < life ? rotated : neglected];
  const text = `The token in ${displayKey(secret)} had expired, and has since been refreshed.`;
  const renewals = { at: life + 40 * MINUTE, every: life / 2, action: issue };
  const renewed = (draft: Draft): Draft =>
    withSteps(withMissing(expiring(draft), secret), { at: 0, action: issue }, renewals);
  return [rotated, { ...shared, text, takes: HOUR, since: written, beyond: ['cached'], inject: renewed }];
}
