import { assign } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { jsonEqual } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { digestOf } from '../../remotes/content.js';
import { canonicalName } from '../../remotes/image-name.js';
import { Session } from '../../remotes/session.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import type { Client } from '../../runtime/client.js';
import { call, rewording } from '../common/calls.js';
import { hasCondition } from '../common/conditions.js';
import { calling, errorStates, type FetchContext, type FetchInput, fetchSetup, met } from '../common/fetch-stages.js';
import { durationOf } from '../common/process-settings.js';
import { REQUESTED_AT } from '../common/reconcile.js';
import { requireIdentityGate } from '../source/credentials.js';
import { common } from '../source/messages.js';
import { pollInterval } from '../source/summary.js';
import { has } from './behaviours.js';
import { beforeImageRewrite, imageController, imageReady, reflectorFailed } from './image-controller.js';
import { authenticate, checkImageName, exclusionsOf, type ImageSpec, listTags } from './image-scan.js';
import { repository as say } from './messages.js';
import { IMAGE_REPOSITORY, wakePolicies } from './policy-index.js';
import { storedTags, tagsAddress } from './tag-database.js';

// Source: image-reflector-controller v0.15.0, v0.29.1 and v1.2.0, imagerepository_controller.go.

type ScanResult = { readonly tagCount: number; readonly revision: string; readonly latestTags?: readonly string[] };
type Context = FetchContext<ScanResult>;

const LATEST_TAGS = 10;

/** Why a scan is due whatever the time, if it is. */
function changeSinceScan(client: Client, { metadata, spec = {}, status }: KubeObject): string | undefined {
  const name = canonicalName(String(spec.image));
  const requested = metadata.annotations?.[REQUESTED_AT];
  if (!status?.lastScanResult) return 'first scan';
  if (requested !== undefined && requested !== status.lastHandledReconcileAt) return 'reconcile requested';
  if (name !== status.canonicalImageName) return 'new image name';
  const isSame = beforeImageRewrite(client) || jsonEqual(exclusionsOf(spec), status.observedExclusionList);
  if (!isSame) return 'updated exclusion list';
  return storedTags(client.tx, name).length === 0 ? 'no tags in database' : undefined;
}

/**
 * The controller skips a scan while the last one is younger than the interval. The model keeps no times, so it skips
 * only the scan right after an edit, when the old timer is still running. Scanning too early can't make anything stuck.
 */
function defersScan(client: Client, object: KubeObject): boolean {
  const { metadata, status } = object;
  const deferred = `deferred-scan ${client.process.name} ${client.key}`;
  const defers =
    !client.settings.priorityQueue &&
    hasCondition(object, 'Ready', 'True') &&
    ![status?.observedGeneration, readCell(client.tx, deferred)].includes(metadata.generation) &&
    !changeSinceScan(client, object);
  writeCell(client.tx, deferred, defers ? metadata.generation : undefined);
  return defers;
}

/** Returns nothing if no scan is due. */
const scan = call(({ object, waited }: FetchInput, client): ScanResult | undefined => {
  const spec: ImageSpec = object.spec ?? {};
  const { image = '' } = spec;
  requireIdentityGate(client, spec);
  checkImageName(client, image);
  const timeout = durationOf(object.spec?.timeout, pollInterval(object) || MINUTE);
  const session = new Session(client, image, { timeout, waited });
  const identity = beforeImageRewrite(client) ? undefined : authenticate(session, spec);
  if (!waited && defersScan(client, object)) return undefined;
  const tags = rewording(
    (error) => ({
      ...error,
      progress: say.scanning({ why: changeSinceScan(client, object) ?? 'triggered by interval' }, client),
    }),
    () => listTags(session, spec, identity ?? authenticate(session, spec)),
  );
  writeCell(client.tx, tagsAddress(canonicalName(image)), tags);
  // The real status has the time of the scan, so that every scan is an update that the policies hear of.
  if (!has(client, 'policyWakesOnlyForNewTags')) wakePolicies(client);
  const latestTags = tags === 'assumed' ? undefined : [...tags].reverse().slice(0, LATEST_TAGS);
  return { tagCount: tags === 'assumed' ? 1 : tags.length, revision: digestOf(tags).slice(0, 10), latestTags };
});

function scanned(context: Context): Partial<Context> {
  const { found } = context;
  const { spec, status } = context.object;
  const after = pollInterval(context.object);
  if (!found && beforeImageRewrite(context)) return { result: { after } };
  const lastScanResult = found ?? (status?.lastScanResult as ScanResult);
  const seen = {
    canonicalImageName: canonicalName(String(spec?.image)),
    observedExclusionList: exclusionsOf(spec ?? {}),
  };
  const text = say.scanned({ count: lastScanResult.tagCount, checksum: lastScanResult.revision }, context);
  return imageReady(context, { lastScanResult, ...seen }, text, after);
}

const work = fetchSetup<ScanResult>({ scan }).createMachine({
  context: ({ input }) => input,
  initial: 'scanning',
  states: {
    scanning: calling('scan', 'validating', 'awaitingRemote'),
    awaitingRemote: { after: { remoteAnswers: 'scanning' } },
    validating: {
      always: [
        {
          guard: met(common.identityGateOff, say.imageHasScheme, say.imageHasTag, say.imageMalformed),
          target: 'Stalling',
        },
        { target: 'authenticating' },
      ],
    },
    authenticating: {
      always: [{ guard: met(say.secretUnreadable, say.autoLoginOff), target: 'Generic' }, { target: 'listingTags' }],
    },
    listingTags: { always: [{ guard: met(say.scanFailed), target: 'Generic' }, { target: 'scanned' }] },
    scanned: { type: 'final', entry: assign(({ context }) => scanned(context)) },
    ...errorStates(reflectorFailed, { stallsWith: 'imageRewrite', actions: ['explainStall'] }),
  },
});

export const imageRepositories = imageController({ name: 'imagerepository', kind: IMAGE_REPOSITORY, work });
