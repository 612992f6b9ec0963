import { OBJECT_PROJECTIONS } from '../kubernetes/cluster/projections.js';
import { storedObjectMachine } from '../kubernetes/cluster/stored-object.js';
import { thaw, watchCacheMachine } from '../kubernetes/cluster/watch-cache.js';
import { cells } from './cell.js';
import type { Model } from './definition.js';
import { note } from './facts.js';
import { lastingFaultMachine } from './faults.js';
import { leaseComponent, pauseComponent } from './hand-over.js';
import { informer } from './informer.js';
import { faultBudget, processComponent } from './process.js';
import { resyncComponent } from './resync.js';
import { queue, worker } from './worker.js';

/** The API server, and what controller-runtime gives any controller. */
export const runtimeModel: Model = {
  families: {
    object: {
      component: (key) => ({ machine: storedObjectMachine, projections: OBJECT_PROJECTIONS, input: { key } }),
    },
    'watch-cache': { lifetime: 'memory', component: () => ({ machine: watchCacheMachine }) },
    undecodable: cells({ lifetime: 'memory', shared: true }),
    admission: cells(),
    generated: cells({ shared: true }),
    release: cells(),
    slice: cells(),
    process: { component: processComponent },
    lease: { component: leaseComponent },
    pause: { lifetime: 'memory', component: pauseComponent },
    resync: { lifetime: 'memory', component: resyncComponent },
    informer: { lifetime: 'memory', component: informer },
    'watch-order': cells({ lifetime: 'memory' }),
    index: cells({ lifetime: 'memory' }),
    queue: { lifetime: 'memory', component: queue },
    worker: { lifetime: 'memory', component: worker },
    faults: { component: faultBudget },
    fault: {
      component: (name, world) => ({
        machine: lastingFaultMachine,
        input: { least: 1, most: 1 },
        finish: (_, tx) => {
          const [kind = '', target = '', stalled = ''] = name.split(' ');
          note(tx, { kind: 'story', level: 'event', actor: target, text: `the ${kind.replace('C', ' c')} is over` });
          note(tx, { kind: 'disturbed' });
          if (kind === 'stall') thaw({ tx, world }, target, stalled);
        },
      }),
    },
  },
};
