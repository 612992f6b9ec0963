import type { Read } from '../state/memo.js';
import type { Slots } from '../state/slots.js';
import type { Local, View } from '../system.js';

/** A state as a property sees it. */
export function viewOf(slots: Slots, read: Read): View {
  return {
    peek: <Context>(at: string) => {
      const slot = slots.component(at);
      return slots.local(slot, read(slot.index)) as Local as Local<Context>;
    },
    isAwake: (at) => read(slots.component(at).index) !== 0,
    list: (prefix) => {
      const { index, members } = slots.listing(prefix);
      // Whoever notes the reads must know that further components could join.
      read(index);
      return members.flatMap((slot) => (read(slot.index) === 0 ? [] : [slot.address])).sort();
    },
  };
}
