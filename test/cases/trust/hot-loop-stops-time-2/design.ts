// A poller spins from the start. A certificate beside it expires after a day, and nothing renews it.
import { defineSystem, never } from 'stuckcheck';
import { setup } from 'xstate';

const poller = setup({}).createMachine({
  initial: 'asking',
  states: { asking: { on: { poll: 'refused' } }, refused: { on: { poll: 'asking' } } },
});
const certificate = setup({}).createMachine({
  initial: 'fresh',
  states: { fresh: { after: { 43200000: 'old' } }, old: { after: { 43200000: 'expired' } }, expired: {} },
});

export default defineSystem({
  name: 'poller-and-certificate',
  components: { poller: { machine: poller, must: ['poll'] }, certificate },
  properties: [never('certificate-expires', (state) => state.count(certificate, 'expired') > 0)],
});
