import type { Read } from '../../state/memo.js';
import type { ComponentSlot, Slots } from '../../state/slots.js';
import { viewOf } from '../../step/view.js';
import type { Tally, View } from '../../system.js';
import { Question } from './decisions.js';
import { type Layout, SETTINGS } from './layout.js';

/** One look at the state in hand, which notes all that it asks. */
export class Inquiry {
  readonly asked = new Set<Question>();

  constructor(
    private readonly slots: Slots,
    private readonly layout: Layout,
    /** By field or by tally, so that the same question is the same object. */
    private readonly questions: Map<number | Tally, Question>,
  ) {}

  /** Gives the field's number. */
  ask(field: number): number {
    return this.answer(field, () => new Question([field]));
  }

  readonly read: Read = (slot) => {
    if (slot < 0) {
      if (this.slots.prefixOf(slot) !== undefined) this.ask(SETTINGS.era);
      return this.slots.readDerived(slot, this.read);
    }
    const field = this.layout.fieldOf(slot);
    return this.layout.valueIn(field, this.ask(field));
  };

  get view(): View {
    return { ...viewOf(this.slots, this.read), count: (tally) => this.answer(tally, () => this.counting(tally)) };
  }

  private counting({ addresses, test }: Tally): Question {
    const { slots, layout } = this;
    const components = addresses.map((at) => slots.component(at));
    const byField = new Map(components.map((slot) => [layout.fieldOf(slot.index), slot]));
    return new Question([...byField.keys()], (field, number) =>
      Number(test(slots.local(byField.get(field) as ComponentSlot, layout.valueIn(field, number)))),
    );
  }

  private answer(key: number | Tally, make: () => Question): number {
    const question = this.questions.get(key) ?? make();
    this.questions.set(key, question);
    this.asked.add(question);
    return question.answerIn(this.layout.numbers);
  }
}
