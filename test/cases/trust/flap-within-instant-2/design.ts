// A lease lapses every ten seconds, and its holder takes it again at once.
import { defineSystem, eventuallyAlways } from 'stuckcheck';
import { setup } from 'xstate';

const lease = setup({}).createMachine({
  initial: 'held',
  states: { held: { after: { 10000: 'lapsed' } }, lapsed: { on: { renew: 'held' } } },
});

export default defineSystem({
  name: 'lease',
  components: { lease: { machine: lease, must: ['renew'] } },
  properties: [eventuallyAlways('stays-held', (state) => state.count(lease, 'held') === 1)],
});
