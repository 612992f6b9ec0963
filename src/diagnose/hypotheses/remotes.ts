import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action, RemoteAuth } from '../../../model/world/action.js';
import { HOUR, MINUTE } from '../../engine/duration.js';
import { liveAt, managersOf } from '../read/cluster-evidence.js';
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
import { creationOf } from '../rebuild/to-scenario.js';
import type { Hypothesis, HypothesisContext, HypothesisFamily } from './hypothesis.js';

const remotesOf = ({ remotes }: Draft): RemoteDraft[] => [
  ...new Map([...remotes.values()].map((r) => [r.name, r])).values(),
];

function renewal({ name }: RemoteDraft, secret: ObjectKey): NonNullable<Hypothesis['undo']> {
  const command = `kubectl apply -f <${displayKey(secret)} with new credentials>`;
  return () => ({ action: 'renew-credentials', command, steps: [{ type: 'issueToken', remote: name, secret }] });
}

/** A remote is out of reach, lacks what is asked for, or refuses the credentials. */
export const failingRemotes: HypothesisFamily = ({ draft, symptom }) =>
  remotesOf(draft).flatMap((remote): Hypothesis[] => {
    const { name, url, secret } = remote;
    const set =
      (at: number, change: { down?: boolean; revoke?: boolean; auth?: RemoteAuth; delay?: number }) => (draft: Draft) =>
        withAction(draft, at, { type: 'setRemote', remote: name, ...change });
    const down = { text: `${url} cannot be reached.`, idea: `down ${name}`, beyond: [`was down ${name}`] };
    const check = `flux get all -n ${parseKey(symptom.key).namespace}`;
    const wasDown = {
      text: `${url} could not be reached for a while, and can be again.`,
      idea: `was down ${name}`,
      check,
      since: symptom.lastFailedAt,
    };
    const back = set(Math.max(MENDED, longestInterval(draft) + INJECTED), { down: false });
    const text = secret
      ? `${url} no longer accepts the credentials in ${displayKey(secret)}.`
      : `${url} asks for credentials, and is given none that it accepts.`;
    const refused = { text, idea: `refused ${name}`, undo: secret ? renewal(remote, secret) : undefined };
    const closed = { auth: url.startsWith('ssh://') ? 'ssh' : 'password' } as const;
    const revoked = (draft: Draft, secret: ObjectKey): Draft =>
      set(0, { revoke: true })(withAction(withMissing(draft, secret), 0, ...creationOf(draft, secret)));
    const bare: Hypothesis = {
      text: `${url} does not have what is asked of it.`,
      inject: (draft) => withRemote(draft, remote, { bare: true }),
    };
    return [
      { ...wasDown, inject: (draft) => back(set(INJECTED, { down: true })(draft)) },
      { ...wasDown, inject: (draft) => back(set(0, { down: true })(draft)) },
      { ...down, inject: set(INJECTED, { down: true }) },
      { ...down, inject: set(0, { down: true }) },
      { ...down, rare: true, inject: set(INJECTED, { delay: HOUR }) },
      { ...refused, inject: secret ? set(INJECTED, { revoke: true }) : (draft) => withRemote(draft, remote, closed) },
      { ...refused, inject: secret ? (draft) => revoked(draft, secret) : set(INJECTED, closed) },
      ...(remote.scanned ? [] : [bare]),
    ];
  });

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
    inject: (draft: Draft) =>
      withSteps(withMissing(expiring(draft), secret), { at: 0, every: life / 2, action: issue }),
  };
  if (written === undefined) return [neglected, rotated];
  if (written <= failed) return [failed - written < life ? rotated : neglected];
  const text = `The token in ${displayKey(secret)} had expired, and has since been refreshed.`;
  const renewals = { at: life + 40 * MINUTE, every: life / 2, action: issue };
  const renewed = (draft: Draft): Draft =>
    withSteps(withMissing(expiring(draft), secret), { at: 0, action: issue }, renewals);
  return [rotated, { ...shared, text, takes: HOUR, since: written, beyond: [rotated.text], inject: renewed }];
}
