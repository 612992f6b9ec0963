import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { parseKey } from '../../../model/kubernetes/object.js';
import type { Action, RemoteAuth } from '../../../model/world/action.js';
import { HOUR, MINUTE } from '../../engine/duration.js';
import { managersOf } from '../leftovers.js';
import { liveOf } from '../picture.js';
import { timeOf } from '../read/page.js';
import {
  cloudAuthOf,
  type Draft,
  longestInterval,
  type RemoteDraft,
  withAction,
  withMissing,
  withRemote,
  withSteps,
} from '../rebuild/draft.js';
import { creationOf } from '../rebuild/to-scenario.js';
import { type Cause, type CauseFamily, type Context, getCommand, MENDED, named, STRIKES } from './cause.js';

const remotesOf = ({ remotes }: Draft): RemoteDraft[] => [
  ...new Map([...remotes.values()].map((r) => [r.name, r])).values(),
];

function renewal({ name }: RemoteDraft, secret: ObjectKey): NonNullable<Cause['undo']> {
  const command = `kubectl apply -f <${named(secret)} with new credentials>`;
  return { action: 'renew-credentials', command, steps: () => [{ type: 'issueToken', remote: name, secret }] };
}

/** A remote is out of reach, lacks what is asked for, or refuses the credentials. */
export const failingRemotes: CauseFamily = ({ draft, suspect }) =>
  remotesOf(draft).flatMap((remote): Cause[] => {
    const { name, url, secret } = remote;
    const set =
      (at: number, change: { down?: boolean; revoke?: boolean; auth?: RemoteAuth; delay?: number }) => (draft: Draft) =>
        withAction(draft, at, { type: 'setRemote', remote: name, ...change });
    const down = { text: `${url} cannot be reached.`, idea: `down ${name}`, beyond: [`was down ${name}`] };
    const check = `flux get all -n ${parseKey(suspect.key).namespace}`;
    const wasDown = {
      text: `${url} could not be reached for a while, and can be again.`,
      idea: `was down ${name}`,
      check,
      since: suspect.lastFailedAt,
    };
    const back = set(Math.max(MENDED, longestInterval(draft) + STRIKES), { down: false });
    const refused = secret
      ? {
          text: `${url} no longer accepts the credentials in ${named(secret)}.`,
          idea: `refused ${name}`,
          undo: renewal(remote, secret),
        }
      : { text: `${url} asks for credentials, and is given none that it accepts.`, idea: `refused ${name}` };
    const closed = { auth: url.startsWith('ssh://') ? 'ssh' : 'password' } as const;
    return [
      { ...wasDown, plant: (draft) => back(set(STRIKES, { down: true })(draft)) },
      { ...wasDown, plant: (draft) => back(set(0, { down: true })(draft)) },
      { ...down, plant: set(STRIKES, { down: true }) },
      { ...down, plant: set(0, { down: true }) },
      { ...down, rare: true, plant: set(STRIKES, { delay: HOUR }) },
      { ...refused, plant: secret ? set(STRIKES, { revoke: true }) : (draft) => withRemote(draft, remote, closed) },
      {
        ...refused,
        plant: secret
          ? (draft) =>
              withAction(withMissing(draft, secret), 0, ...creationOf(draft, secret), {
                type: 'setRemote',
                remote: name,
                revoke: true,
              })
          : set(STRIKES, closed),
      },
      ...(remote.scanned
        ? []
        : [
            {
              text: `${url} does not have what is asked of it.`,
              plant: (draft: Draft) => withRemote(draft, remote, { bare: true }),
            },
          ]),
    ];
  });

/** The remote's tokens expire, and the Secret either is or is not refreshed. */
export const agedTokens: CauseFamily = (context) =>
  remotesOf(context.draft).flatMap((remote) => (remote.secret ? tokenCauses(context, remote, remote.secret) : []));

function tokenCauses({ picture, suspect }: Context, remote: RemoteDraft, secret: ObjectKey): Cause[] {
  const cloud = cloudAuthOf(remote.url);
  const auth = cloud ?? 'ecr';
  const life = auth === 'ecr' ? 12 * HOUR : auth === 'acr' ? 3 * HOUR : HOUR;
  const seen = liveOf(picture.dossiers.get(secret));
  const writes = (seen ? managersOf(seen) : []).map(({ time }) => timeOf(time) ?? 0);
  const written = writes.length > 0 ? Math.max(...writes) : undefined;
  const stamp = seen?.quoteAt('metadata', 'managedFields', String(writes.indexOf(written ?? 0)), 'time');
  const quotes = written !== undefined && stamp ? [stamp] : [];
  const failed = suspect.lastFailedAt ?? picture.now ?? 0;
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
    text: `The token in ${named(secret)} has expired, and nothing refreshes it.`,
    undo: renewal(remote, secret),
    plant: expiring,
  };
  const rotated = {
    ...shared,
    text: `${named(secret)} is refreshed in time, but an earlier token is still being sent.`,
    plant: (draft: Draft) => withSteps(withMissing(expiring(draft), secret), { at: 0, every: life / 2, action: issue }),
  };
  if (written === undefined) return [neglected, rotated];
  if (written <= failed) return [failed - written < life ? rotated : neglected];
  const text = `The token in ${named(secret)} had expired, and has since been refreshed.`;
  const renewed = (draft: Draft): Draft =>
    withSteps(
      withMissing(expiring(draft), secret),
      { at: 0, action: issue },
      { at: life + 40 * MINUTE, every: life / 2, action: issue },
    );
  return [rotated, { ...shared, text, takes: HOUR, since: written, beyond: [rotated.text], plant: renewed }];
}
