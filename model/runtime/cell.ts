import { assign, setup } from 'xstate';
import type { Json } from '../../src/engine/json.js';
import type { Address, Component, Transaction, View } from '../../src/engine/system.js';
import type { Family } from './definition.js';

type CellContext = { readonly value?: Json };

const cellMachine = setup({
  types: { context: {} as CellContext, events: {} as { type: 'set'; value?: Json } },
}).createMachine({
  id: 'cell',
  context: {},
  on: { set: { actions: assign({ value: ({ event }) => event.value }) } },
});

/** A family of plain values, for state that has no behaviour of its own. */
export function cells(options: Pick<Family, 'lifetime'> & Pick<Component, 'shared'> = {}): Family {
  return { lifetime: options.lifetime, component: () => ({ machine: cellMachine, shared: options.shared }) };
}

export function readCell<Value extends Json>(view: View, at: Address): Value | undefined {
  return view.peek<CellContext>(at).context.value as Value | undefined;
}

export function writeCell(tx: Transaction, at: Address, value: Json | undefined): void {
  if (value === undefined) tx.reset(at);
  else tx.send(at, { type: 'set', value });
}
