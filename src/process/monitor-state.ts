import { objectAddress } from '../../model/kubernetes/cluster/stored-object.js';
import type { KubeObject, ObjectKey } from '../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject } from '../engine/json.js';
import type { Address, Fact, Local, Message, Transaction } from '../engine/system.js';

/** What properties and their monitors use of a transaction. */
type Monitoring = Pick<Transaction, 'peek' | 'isAwake' | 'list' | 'start' | 'reset' | 'note' | 'aside'>;

/** The state that properties read, kept in real time: the objects, the monitors' cells, and what is still owed. */
export class MonitorState implements Monitoring {
  private readonly locals = new Map<Address, { readonly context: JsonObject; readonly since: number }>();

  constructor(
    readonly note: (fact: Fact) => void,
    private readonly clock: () => number,
  ) {}

  get asTransaction(): Transaction {
    return this as Monitoring as Transaction;
  }

  store(key: ObjectKey, shown: KubeObject | null): void {
    // It is a copy, so that a property that changes its input can't change the cluster.
    if (shown) this.start(objectAddress(key), { shown: frozen(structuredClone(shown)) });
    else this.reset(objectAddress(key));
  }

  peek<Context = JsonObject>(at: Address): Local<Context> {
    const { context = { shown: null }, since = 0 } = this.locals.get(at) ?? {};
    const isLate = typeof context.within === 'number' && this.clock() - since > context.within;
    return { value: isLate ? 'late' : 'open', context: context as Context };
  }

  isAwake(at: Address): boolean {
    return this.locals.has(at);
  }

  list(prefix: string): Address[] {
    return [...this.locals.keys()].filter((at) => at.startsWith(prefix)).sort();
  }

  start(at: Address, input?: Json): void {
    this.locals.set(at, { context: isJsonObject(input) ? input : {}, since: this.clock() });
  }

  /** Monitors send only to cells, to set them. */
  send(at: Address, { value }: Message): void {
    this.start(at, { value });
  }

  aside<Value>(run: () => Value): Value {
    return run();
  }

  reset(at: Address): void {
    this.locals.delete(at);
  }
}

function frozen<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) for (const child of Object.values(value)) frozen(child);
  return Object.freeze(value);
}
