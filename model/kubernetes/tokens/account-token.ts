import { setup } from 'xstate';
import { DAY, SECOND } from '../../../src/engine/duration.js';
import { effects } from '../../../src/engine/effects.js';
import type { Scenario } from '../../world/scenario.js';

/** What a pod asks for. The server issues a year, and warns from here on. Source: kubernetes v1.34.3, pkg/serviceaccount/claims.go. */
const REQUESTED_LIFE = 3607 * SECOND;
/** At 80% of the requested life. Source: kubernetes v1.34.3, pkg/kubelet/token/token_manager.go. */
const ROTATED_AFTER = 2886 * SECOND;
const EXTENDED_LIFE = 365 * DAY;
const CLOCK_LEEWAY = 60 * SECOND;

/** The age from which a token gets 401. Source for EKS: its user guide, "Service accounts". */
export const TOKEN_LIMITS: Readonly<Record<Scenario['cluster']['profile'], number>> = {
  upstream: EXTENDED_LIFE + CLOCK_LEEWAY,
  k3s: EXTENDED_LIFE + CLOCK_LEEWAY,
  eks: 90 * DAY,
};

type TokenContext = { readonly name: string; readonly limit: number };

/**
 * A bound service account token that a process has copied from its pod's file. A client that rereads the file needs no
 * machine: it is at most 50 s behind the kubelet, and so always short of the warning.
 */
export const accountTokenMachine = setup({
  types: { context: {} as TokenContext, input: {} as TokenContext, events: {} as { type: 'copy' } },
  actions: effects,
  delays: {
    rotation: ROTATED_AFTER,
    warning: REQUESTED_LIFE - ROTATED_AFTER,
    limit: ({ context }) => context.limit - REQUESTED_LIFE,
  },
}).createMachine({
  id: 'accountToken',
  context: ({ input }) => input,
  initial: 'followingFile',
  states: {
    followingFile: { on: { copy: 'current' } },
    current: {
      entry: { type: 'note', params: ({ context }) => ({ kind: 'token', name: context.name, event: 'issued' }) },
      after: { rotation: 'superseded' },
    },
    superseded: { after: { warning: 'stale' } },
    stale: {
      entry: { type: 'note', params: ({ context }) => ({ kind: 'token', name: context.name, event: 'stale' }) },
      after: { limit: 'expired' },
    },
    expired: {
      entry: { type: 'note', params: ({ context }) => ({ kind: 'token', name: context.name, event: 'expired' }) },
    },
  },
});
