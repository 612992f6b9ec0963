import type { Component, Step } from '../../src/engine/system.js';
import { relist } from '../kubernetes/cluster/watch-cache.js';
import type { Cluster, Lease, ProcessDefinition, Settings, World } from './definition.js';
import { note } from './facts.js';
import { campaign, leaseMachine, pauseMachine, successor } from './lease.js';
import { restartProcess } from './process.js';
import { replayCache, watchedKinds } from './resync.js';
import { hasInformer, settingsOf } from './settings.js';

/** After the calls and the reconciles, so that the default order shows what a deposed leader still does. */
const EXIT_PRIORITY = 35;

const processNamed = (world: World, name: string): ProcessDefinition =>
  world.processes.find((candidate) => candidate.name === name) as ProcessDefinition;

/** The controllers that need the lease start now, and each is told of every object, as of a new one. */
function handOver(cluster: Cluster, process: ProcessDefinition): void {
  const { tx } = cluster;
  const before = settingsOf(tx, process.name) as Settings;
  campaign(tx, process);
  note(tx, { kind: 'story', level: 'event', actor: process.name, text: 'takes the lease, which has expired' });
  const starting = { ...process, controllers: process.controllers.filter(({ runs }) => runs && !runs(before)) };
  for (const kind of watchedKinds(starting.controllers)) {
    if (hasInformer(process, before, kind)) replayCache(cluster, starting, kind, 'create');
    else relist(cluster, process, kind);
  }
}

export function leaseComponent(name: string, world: World): Component {
  const lease = processNamed(world, name).lease as Lease;
  return {
    machine: leaseMachine,
    input: lease.duration,
    shared: true,
    route: (_, tx) => {
      const next = successor({ tx, world }, lease);
      note(tx, { kind: 'disturbed' });
      if (next) handOver({ tx, world }, next);
    },
  };
}

export function pauseComponent(name: string, world: World): Component {
  const process = processNamed(world, name);
  const exit: Step = {
    label: 'exit',
    role: 'fair',
    priority: EXIT_PRIORITY,
    run: (tx) => {
      note(tx, {
        kind: 'story',
        level: 'event',
        actor: name,
        text: 'finds that its lease is lost, exits and starts again',
      });
      note(tx, { kind: 'disturbed' });
      restartProcess({ tx, world }, process);
    },
  };
  return {
    machine: pauseMachine,
    input: process.lease?.duration ?? 0,
    shared: true,
    offers: ({ value }) => (value === 'deposed' ? [exit] : []),
    route: (_, tx) =>
      note(tx, { kind: 'story', level: 'event', actor: name, text: 'goes on, and still takes itself for the leader' }),
  };
}
