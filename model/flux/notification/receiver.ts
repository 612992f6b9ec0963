// Source: notification-controller v0.16.0, v0.28.0 and v1.9.3, receiver_controller.go.
import { createRequire } from 'node:module';
import { assign } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { type KubeObject, parseKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import { attempt, call, stop } from '../common/calls.js';
import {
  calling,
  errorStates,
  type FetchContext,
  type FetchInput,
  fetchSetup,
  met,
  type ReportError,
} from '../common/fetch-stages.js';
import { configWatches } from '../common/installer.js';
import { durationOf } from '../common/process-settings.js';
import { Receiver } from '../kinds/notification.js';
import { textAt } from '../kinds/references.js';
import { referencedBy } from '../kinds.js';
import { say } from './messages.js';
import { failed, has, holdsKey, notificationController, readSecret, succeeded } from './stages.js';

const DEFAULT_INTERVAL = 10 * MINUTE;
/** The real path is a digest of the token, and is itself a secret. */
const PATH = '/hook/digest';

/** The library is loaded at the first filter, as most runs have none. */
function parses(expression: string): boolean {
  const cel: typeof import('@marcbachmann/cel-js') = createRequire(import.meta.url)('@marcbachmann/cel-js');
  try {
    new cel.Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true }).parse(expression);
    return true;
  } catch {
    return false;
  }
}

function requireFilters({ spec }: KubeObject): void {
  const own = asList(spec?.resources).map((resource, index) => ({
    filter: `filter expression for resources[${index}] (kind="${textAt(resource, 'kind')}", name="${textAt(resource, 'name')}")`,
    expression: textAt(resource, 'filter'),
  }));
  for (const each of [{ filter: 'resourceFilter expression', expression: textAt(spec, 'resourceFilter') }, ...own]) {
    if (each.expression && !parses(each.expression)) stop(say.invalidFilter(each));
  }
}

const validate = call(({ object }: FetchInput, client): void => {
  requireFilters(object);
  const [key] = referencedBy(object, 'config');
  if (!key) return;
  const read = attempt(() => readSecret(client, key));
  if (read.failure) stop(say.tokenUnreadable({ ...parseKey(key), error: read.failure.message }));
  if (!holdsKey(client, read.value, 'token')) stop(say.tokenMissing(parseKey(key)));
});

function initialized(context: FetchContext) {
  const status = has(context, 'notificationRewrite') ? { webhookPath: PATH } : { url: PATH };
  const interval = durationOf(context.object.spec?.interval, DEFAULT_INTERVAL);
  return succeeded(context, say.receiverReady({ path: PATH }, context), interval, status);
}

const withoutPath: ReportError = (context, error, retry) =>
  failed(context, retry === 'Stalling' ? error : { ...error, status: { webhookPath: undefined } }, retry);

const work = () =>
  fetchSetup({ validate }).createMachine({
    context: ({ input }) => input,
    initial: 'validating',
    states: {
      validating: calling('validate', 'compilingFilters'),
      compilingFilters: { always: [{ guard: met(say.invalidFilter), target: 'Stalling' }, { target: 'readingToken' }] },
      readingToken: {
        always: [{ guard: met(say.tokenUnreadable, say.tokenMissing), target: 'Generic' }, { target: 'initialized' }],
      },
      initialized: { type: 'final', entry: assign(({ context }) => initialized(context)) },
      ...errorStates(withoutPath, { actions: ['explainStall'] }),
    },
  });

export const receivers = notificationController({
  name: 'receiver',
  kind: Receiver.groupKind,
  watches: configWatches('receiverWatchesSecret', (own) => referencedBy(own, 'config')).filter(
    ({ kind }) => kind === 'Secret',
  ),
  work,
});
