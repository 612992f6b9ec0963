import { ModelMistake } from '../../src/engine/errors.js';
import type { Address, Message, Transaction } from '../../src/engine/system.js';
import { type Client, fail } from '../runtime/client.js';
import type { Family, Model } from '../runtime/definition.js';
import { pureMachine, takes } from './pure-machine.js';
import { describeFields } from './secrets-seen.js';
import type { Service } from './service.js';

/** The fact that each transition of a service notes. */
export const SERVICE_MOVED = 'service-moved';

export const serviceAddress = (name: string): Address => `service ${name}`;

const answers = new WeakMap<Transaction, Message>();
/** The steps that are a call. In any other, a timer has moved the service. */
const calling = new WeakSet<Transaction>();

export function servicesModel(services: readonly Service[]): Model {
  const component: Family['component'] = (name) => {
    const service = services.find((each) => each.name === name);
    if (!service) throw new ModelMistake(`the service ${name} is used, but is not among the scenario's services`);
    const machine = pureMachine(service.machine, (event) => ({ kind: SERVICE_MOVED, name, event: event.type }));
    return { machine, shared: true, route: (event, tx) => void answers.set(tx, event) };
  };
  return {
    families: { service: { component } },
    boot: ({ tx }) => {
      for (const { name } of services) tx.start(serviceAddress(name));
    },
    onFact: ({ kind, name, event }, { tx }) => {
      if (kind !== SERVICE_MOVED || calling.has(tx)) return;
      const text = `its timer fires: ${String(event).replace(/^xstate\.after\.(\w+)\..*/, 'after $1')}`;
      tx.note({ kind: 'story', level: 'event', actor: name, text });
    },
  };
}

const LOST = 'the call takes effect, but its reply is lost';

/** `hidden` are the event's fields that may hold a secret. */
export function callService(client: Client, name: string, event: Message, hidden: readonly string[]): Message {
  const { tx } = client;
  const at = serviceAddress(name);
  const isTaken = takes(at, tx.peek(at), event);
  const refuse = (): never => fail({ code: 503, reason: 'ServiceUnavailable', message: `${name}: connection refused` });
  if (!client.reaches(name)) refuse();
  const fault = client.fault(['the call fails', LOST], name);
  if (fault === 'the call fails') refuse();
  answers.delete(tx);
  calling.add(tx);
  if (isTaken) tx.send(at, event);
  const answer = answers.get(tx);
  if (!answer) throw new ModelMistake(`service ${name} emits no answer to '${event.type}'`);
  const { type, ...given } = event;
  const call = `${type} ${describeFields(given, hidden)}`.trim();
  client.tell('event', `calls ${name} with ${call}, which answers ${answer.type}`, name);
  return fault ? fail({ code: 504, reason: 'Timeout', message: `${name}: context deadline exceeded` }) : answer;
}
