import { displayKey } from '../../../model/kubernetes/object.js';
import { haltedProcesses, whyHalted } from '../../../model/runtime/process.js';
import { valueAt } from '../../engine/json.js';
import type { Run } from '../../engine/run/simulation.js';
import { ClusterSystem } from '../cluster-system.js';
import type { RootCause } from '../result-builder.js';
import { Lacks } from './lacks.js';
import { outlook } from './outlook.js';
import { reasonsFor } from './reasons.js';
import { factsIn, latestReconciles } from './run-facts.js';

const list = (keys: readonly string[]): string => new Intl.ListFormat('en-GB').format(keys.map(displayKey));

function statement({ root, circle }: RootCause): string[] {
  const { detail, subject, property } = root;
  const text = String(valueAt(detail, 'text') ?? detail ?? `${displayKey(subject)} violates ${property.name}.`);
  if (circle.length < 2) return [text];
  const verb = property.judgeLivelock ? "undo each other's changes" : 'wait for each other';
  return [text, `${list(circle)} ${verb}.`];
}

/** The controllers that stay down. Whatever waits for one shows nothing of it. */
function outages(run: Run): string[] {
  const view = run.space.view(run.last.state);
  return haltedProcesses(view).map((name) => whyHalted(view, name) ?? `${name} is down, and nothing starts it again.`);
}

/** The cluster at the end of the run says nothing of a violation that passed. */
function lacked(run: Run, { root }: RootCause): string[] {
  const { system } = run.space.runtime;
  const lasts = root.property.judge && root.instant === undefined;
  return lasts && system instanceof ClusterSystem ? reasonsFor(new Lacks(run, system.world, root)) : [];
}

/** Says what is wrong, then why, in the words that the models noted while it happened. */
export function explainCause(run: Run, cause: RootCause): string {
  const { root } = cause;
  const reconciles = root.property.judge ? latestReconciles(run, root, root.subject) : [];
  const around = root.instant === undefined ? [...reconciles, ...run.instants.slice(run.loopFrom)] : reconciles;
  const noted = (reconciles.length > 0 || !root.property.judge ? around : run.instants).flatMap((instant) => [
    ...factsIn([instant], 'cause'),
    ...(root.property.judge ? factsIn([instant], 'token').filter(({ event }) => event === 'refused') : []),
  ]);
  const reasons = noted.flatMap(({ object, text }) => (object === root.subject && text ? [text] : []));
  return [
    ...new Set([
      ...statement(cause),
      ...[...new Set(reasons)].slice(-3),
      ...lacked(run, cause),
      ...outlook(run, cause),
      ...outages(run),
    ]),
  ].join(' ');
}
