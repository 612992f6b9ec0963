import { pureMachine, takes } from '../../../model/custom/pure-machine.js';
import { OBLIGATION, obligationComponent } from '../../../properties/custom/monitors.js';
import { ModelMistake } from '../../engine/errors.js';
import type { Boot, Component, Message, Monitor, Property, Step, System, Transaction } from '../../engine/system.js';
import { type System as Definition, knows, type SystemComponent, type SystemEvent } from './definition.js';
import { judging, monitorOf } from './properties.js';

export const ENVIRONMENT = 'environment';

export function describeEvent({ type, from: _from, to: _to, ...fields }: Message): string {
  return Object.keys(fields).length > 0 ? `${type} ${JSON.stringify(fields)}` : type;
}

/** A user's machines as a system for the engine. Each component's address is its name. */
export class PlainSystem implements System {
  readonly properties: readonly Property[];
  readonly monitors: readonly Monitor[];
  private readonly addresses: readonly string[];
  /** The components that a boot has yet to start. */
  private readonly unstarted = new WeakMap<Transaction, Set<string>>();
  /** The steps that an event of `may` or `must` begins. A timer can't wait, so what it sends in vain is lost. */
  private readonly refusable = new WeakSet<Transaction>();

  constructor(readonly definition: Definition) {
    this.addresses = Object.keys(definition.components);
    this.properties = definition.claims.map((property) => judging(definition, property));
    this.monitors = definition.claims.flatMap(
      (claim, index) => monitorOf(definition, claim, this.properties[index] as Property) ?? [],
    );
  }

  readonly boot: Boot = (tx) => {
    this.unstarted.set(tx, new Set(this.addresses));
    for (const name of this.addresses) this.start(tx, name);
  };

  component(name: string): Component {
    if (name.startsWith(`${OBLIGATION} `)) return obligationComponent;
    const { machine, input, may = [], must = [] } = this.definition.components[name] as SystemComponent;
    const steps = [
      ...must.map((event) => this.step(name, event, 'fair')),
      ...may.map((event) => this.step(name, event, 'optional')),
    ];
    return {
      machine: pureMachine(machine),
      input,
      offers: (local) => steps.filter(({ message }) => takes(name, local, message)),
      route: (event, tx) => this.route(name, event, tx),
    };
  }

  private start(tx: Transaction, name: string): void {
    if (this.unstarted.get(tx)?.delete(name)) tx.start(name);
  }

  private step(name: string, event: SystemEvent, role: Step['role']): Step & { readonly message: Message } {
    const message = typeof event === 'string' ? { type: event } : event;
    const run: Step['run'] = (tx) => {
      this.refusable.add(tx);
      tx.note({ kind: 'message', from: ENVIRONMENT, to: name, message });
      tx.send(name, message);
    };
    return { label: describeEvent(message), role, message, run };
  }

  /** An event without `to` is for listeners, of which there are none here. */
  private route(from: string, { to = [], ...event }: Message, tx: Transaction): void {
    const message = { ...event, from } as Message;
    for (const receiver of [to].flat().map(String)) {
      if (!Object.hasOwn(this.definition.components, receiver)) {
        throw new ModelMistake(`${from} sends '${message.type}' to '${receiver}', which is no component`);
      }
      this.start(tx, receiver);
      if (!takes(receiver, tx.peek(receiver), message)) {
        const { machine } = this.definition.components[receiver] as SystemComponent;
        if (!knows(machine, message.type)) {
          throw new ModelMistake(`${from} sends '${message.type}' to ${receiver}, which takes it in no state`);
        }
        if (this.refusable.has(tx)) tx.refuse();
        if (!this.unstarted.has(tx)) continue;
        throw new ModelMistake(`${from} starts by sending '${message.type}', which ${receiver} does not take`);
      }
      tx.note({ kind: 'message', from, to: receiver, message });
      tx.send(receiver, message);
    }
  }
}
