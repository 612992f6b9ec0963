import { CONTROLLERS } from '../../../model/flux/releases.js';
import { factAt, type Page, quoteOf } from './page.js';

const VERSION = String.raw`v?\.?(\d{1,3}\.\d{1,3}\.\d{1,3}(?:-rc\.?\d{1,2})?)`;
const CONTROLLER = new RegExp(
  `(${CONTROLLERS.join('|').replaceAll('-', '[- ]')})\\W{0,2}(?: +| version:? | to )?${VERSION}`,
  'gi',
);
const UPGRADE =
  /(?:\bflux(?:cd|2)?\b|upgrad|updat)[^.]{0,30}?(?:\bfrom \S+ )?\bto (?:flux )?v?(2\.\d{1,2}(?:\.\d{1,2})?)\b/i;
const DISTRIBUTION = new RegExp(`distribution: flux-${VERSION}`);
const FLUX = new RegExp(String.raw`\bflux(?:cd|2)?(?::| version:?| is)? ${VERSION}`, 'i');
const BARE = new RegExp(`^(?:flux:? )?${VERSION}$`);
const STALE_TOKEN =
  /subject: system:serviceaccount:[\w-]{1,63}:([\w-]{1,63}), seconds after warning threshold: \d{1,12}/;
const CRD_NAME = /(?<![\w./-])([a-z]{3,40}s)\.((?:[a-z0-9-]{1,40}\.){2,5}[a-z]{2,6})(?![\w-]|\.\w)/g;

/** In a long thread any words come together somewhere, so only its start counts. */
const MOST_SENTENCES = 40;
const SENTENCE = /(?:\b[A-Za-z']{1,20},? ){3}/;
const LONG_SENTENCE = /^[#\s]{0,8}\p{L}+(?:,? \p{L}+){4}/u;
const COMPLAINT =
  /\b(?:not|never|no longer|cannot|unable|nothing|fail(?:s|ing|ure)?|ignor\w+|wrong|broken|bug|expect\w*|instead|still|keeps?|(?<!it |anything )stuck|hang(?:s|ing)|stop(?:s|ped)|crash\w*|why|problem|slow|loop\w*|spam\w*|missing|constantly|unexpected\w*)\b|n't\b/i;
/** A sentence that introduces output, asks whether all is well, or tells of the past. */
const NEUTRAL = /:$|\b(?:fine|healthy|ok(?:ay)?|well|good|works|anything|here|this is|output|dump|had)\b/i;

/** Facts that count wherever they stand, even in a sentence: versions, audit notes and the kind of cluster. */
export function noteMentions(page: Page, at: number): void {
  const line = page.lines[at] ?? '';
  const { facts } = page;
  if (line.includes('ontroller')) {
    for (const [, component = '', version = ''] of line.matchAll(CONTROLLER))
      facts.versions.push({ component: component.toLowerCase().replaceAll(' ', '-'), version });
  }
  const audit = line.includes('warning threshold') ? STALE_TOKEN.exec(line) : null;
  if (audit) facts.audits.push({ ...factAt(page, at, audit[0]), account: audit[1] ?? '' });
  const cluster = facts.profiles.length < 10 ? /\bEKS\b|-eks-|:eks:|\+k3s/.exec(line) : null;
  if (cluster) facts.profiles.push(cluster[0] === '+k3s' ? 'k3s' : 'eks');
}

/** Facts that count only outside the blocks that other readers take. */
export function noteProse(page: Page, at: number): void {
  const line = (page.lines[at] ?? '').trim();
  if (SENTENCE.test(line.slice(0, 2000)) && page.facts.prose.length < MOST_SENTENCES) {
    page.facts.prose.push(line.slice(0, 2000));
    // Only the word is quoted, since a sentence may hold a secret.
    const word = COMPLAINT.exec(line)?.[0];
    if (word) page.facts.complaint ??= quoteOf(page, at, word);
    else if (LONG_SENTENCE.test(line.slice(0, 2000)) && !NEUTRAL.test(line))
      page.facts.remark ??= quoteOf(page, at, '');
  }
  const isDate = /\bdate\b/.test(page.caption) && /^\w{3},? .{5,30}\b(?:UTC|GMT)\b.{0,5}$/.test(line);
  if (isDate && Date.parse(line)) page.facts.clock.push(Date.parse(line));
  const installed = DISTRIBUTION.exec(line);
  const answered = /flux version/i.test(page.caption) ? BARE.exec(line) : null;
  const stated =
    installed ?? answered ?? (/flux/i.test(line) ? UPGRADE.exec(line.slice(0, 2000)) : null) ?? FLUX.exec(line);
  if (stated) page.facts.versions.push({ component: installed ? 'flux' : 'cli', version: stated[1] ?? '' });
  for (const [text, plural = '', group = ''] of line.matchAll(CRD_NAME)) {
    page.facts.resources.push({ ...factAt(page, at, text), plural, group });
  }
}
