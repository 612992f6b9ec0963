import { type Facts, UNNAMED } from '../read/facts.js';

const STAND_IN = new RegExp(String.raw`(?<=\w)/[\w-]+/${UNNAMED}[\w-]*`, 'g');
const ARGUMENT = new RegExp(String.raw`(?<= )${UNNAMED}[\w-]*(?= -n )`, 'g');

/** A rebuilt cluster needs a name and a namespace for everything. The answer must not pass those off as the user's. */
export function withoutStandIns<Answer>({ text }: Facts, answer: Answer): Answer {
  const named = JSON.stringify(answer).replace(STAND_IN, ' (not named)').replace(ARGUMENT, 'NAME');
  const isStated = /(?:amespace\W{1,20}|-n |[/.'"]|^)default\b/m.test(text);
  return JSON.parse(isStated ? named : named.replaceAll('/default/', '/').replaceAll('-n default', '-n NAMESPACE'));
}
