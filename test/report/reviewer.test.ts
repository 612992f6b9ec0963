import { marked } from 'marked';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { renderGithub } from '../../src/report/github.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { reportOf } from '../../src/report/merge.js';
import { mergeResults } from '../../src/report/merge-results.js';
import { PLAIN } from '../../src/report/terminal.js';
import { renderText } from '../../src/report/text.js';
import { TextStream } from '../../src/report/text-stream.js';
import { finding, result, step } from './samples.js';

const many = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

/** A repository's result with `count` of everything, and `text` in all that users write. */
function repository(count: number, text = '', name = 'clusters/prod') {
  const objects = (kind: string) => many(count, (at) => `${kind}/apps/${at}${text}`);
  const location = { file: `apps/web.yaml${text}`, line: 7 };
  const diff = `--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n ${text}`;
  const findings = objects('Widget').map((object) =>
    finding({
      object,
      location,
      explanation: `${text} ${object} lacks a part.`,
      affects: objects('Gadget'),
      remedies: [
        {
          action: 'correct',
          outcome: 'cures',
          summary: `Change it.${text}`,
          diff,
          command: `run ${text}`,
          warning: text,
        },
      ],
      trace: { actions: [], prefix: [step('0s', 'tries hard')], loop: [] },
    }),
  );
  const routine = many(count, (at) => `Routine ${at}${text}`);
  return result({
    name: name + text,
    findings,
    assumptions: [...routine, ...many(count, (at) => `Weighty ${at}${text}`)],
    routine,
    checked: { objects: 1200, files: 45, unreached: [{ file: `old.yaml${text}`, because: `nothing lists it${text}` }] },
    change: {
      ...{
        base: `main${text}`,
        creates: objects('New'),
        updates: [],
        replaces: objects('Job'),
        prunes: objects('Old'),
      },
      ...{
        orphans: [],
        mends: [],
        wrongBefore: findings.map((one) => ({ ...one, explanation: `It was broken.${text}` })),
      },
    },
    suggestedSettings: {
      provides: objects('Namespace'),
      known: findings.map(({ property, object }) => ({ property, object })),
    },
  });
}

describe("a repository's text", () => {
  it('leads with the line to edit, and counts the routine assumptions', () => {
    expect(renderText(reportOf([repository(1)]))).toMatchInlineSnapshot(`
      "clusters/prod: violated (check, Flux 2.0.1)
        Widget/apps/0 violates eventually-ready
         Widget/apps/0 lacks a part.
        Also affects: Gadget/apps/0
        Written at: apps/web.yaml:7

        Checked: 1,200 objects from 45 files, against main
        Replaces: Job/apps/0
        Prunes: Old/apps/0
        Creates: New/apps/0
        Not reached: old.yaml: nothing lists it
        Wrong before too: Widget/apps/0: It was broken. (apps/web.yaml:7)
        Assumed: Weighty 0
        Also assumed: 1 routine assumption
        Effort: 10 states, 0.03 s
        --verbose shows every finding, run, remedy and assumption.

        Remedy for Widget/apps/0:
          cures         correct: Change it.
                          --- a/x
                          +++ b/x
                          @@ -1 +1 @@
                          -a
                          +b
                           
                          $ run 

        If the cluster gets these from elsewhere, and you accept the other findings, add this to stuckcheck.yaml:
      cluster:
        provides:
          - Namespace/apps/0
      known:
        - { property: eventually-ready, object: Widget/apps/0 }
      "
    `);
  });

  it('stays short however much is wrong, and --verbose leaves nothing out', () => {
    const report = reportOf([repository(200)]);
    expect(renderText(report).split('\n').length).toBeLessThan(70);
    expect(renderText(report)).toMatch(
      /and 189 more findings.*Also assumed: 196 more that could hide a fault, 200 routine/s,
    );
    const whole = renderText(report, { ...PLAIN, verbose: true });
    for (const part of ['Widget/apps/199 lacks', 'Old/apps/199', 'tries hard']) expect(whole).toContain(part);
    expect(whole.indexOf('Weighty 199')).toBeLessThan(whole.indexOf('Routine 0'));
  });

  it.each([1, 9])('ends with %i settings that parse as they are', (count) => {
    const shown = repository(count, ': #x, {');
    const pasted = parse(renderText(reportOf([shown])).split('stuckcheck.yaml:\n')[1]);
    expect({ provides: pasted.cluster.provides, known: pasted.known }).toEqual(shown.suggestedSettings);
  });

  it('explains a finding once, if clusters share it', () => {
    const text = renderText(reportOf([repository(1), repository(1, '', 'clusters/test')]));
    expect(text.match(/lacks a part/g)).toHaveLength(1);
    expect(text).toMatch(
      /clusters\/test: violated.*\n {2}Widget\/apps\/0 violates eventually-ready at apps\/web.yaml:7/,
    );
  });

  it('keeps what each shard saw of the change', () => {
    const merged = mergeResults(repository(1), repository(2));
    expect(merged.suggestedSettings).toEqual(repository(2).suggestedSettings);
    expect(merged.change).toMatchObject({ replaces: ['Job/apps/0', 'Job/apps/1'], wrongBefore: [{}, {}] });
  });
});

describe('a confirmed finding', () => {
  const partial = result({ findings: [finding()], complete: false });
  const final = result({ findings: [finding({ occurs: 'always' }), finding({ object: 'Widget/b' })] });
  const streamed = (...stages) => {
    let text = '';
    const stream = new TextStream((more) => (text += more), PLAIN);
    for (const [position, stage, one] of stages) stream.add(position, stage, one);
    return text;
  };

  it('is printed at once and only once, and what is learnt later follows', () => {
    const early = streamed([0, 'partial', partial]);
    expect(early).toBe(
      'sample: violated (check, Flux 2.0.1)\n  Widget/a violates eventually-ready\n  It never reads its Secret.\n',
    );
    const rest = streamed([0, 'partial', partial], [0, 'verdict', final], [0, 'done', final]).slice(early.length);
    expect(rest).toMatch(
      /^\n {2}Widget\/b violates.*Happens: in every order of events, for eventually-ready of Widget\/a/s,
    );
    expect(rest).not.toContain('Widget/a violates');
  });

  it('reads the same whichever worker is quicker', () => {
    const [first, second] = [0, 1].map((at) => [
      [at, 'partial', partial],
      [at, 'done', final],
    ]);
    expect(streamed(...second, ...first)).toBe(streamed(...first, ...second));
  });

  it('waits while the base of a change may still excuse it', () => {
    expect(streamed([0, 'partial', repository(1)])).toBe('');
  });
});

describe('Markdown', () => {
  const NASTY =
    ' @octocat #12 GH-3 <img src=x> a|b `` ``` [l](u) www.example.com :tada: $x$ *b* _i_ &amp; \\ \n::error::a ##[error]b\n# h';

  it('says what the change creates, replaces and prunes', () => {
    expect(renderMarkdown(reportOf([repository(1)]))).toMatchInlineSnapshot(`
      "<!-- stuckcheck -->

      ## stuckcheck: \`clusters/prod\` ❌ violated

      Checked 1,200 objects from 45 files against \`main\`, on Flux \`2.0.1\`.

      #### \`Widget/apps/0\` violates \`eventually-ready\`

      \`Widget/apps/0\` lacks a part.

      - Written at \`apps/web.yaml:7\`
      - Also affects \`Gadget/apps/0\`

      **Cure:** Change it.

      \`\`\`diff
      --- a/x
      +++ b/x
      @@ -1 +1 @@
      -a
      +b
       
      \`\`\`

      \`\`\`sh
      run 
      \`\`\`

      If the cluster gets these from elsewhere, and you accept the other findings, add this to \`stuckcheck.yaml\`:

      \`\`\`yaml
      cluster:
        provides:
          - Namespace/apps/0
      known:
        - { property: eventually-ready, object: Widget/apps/0 }
      \`\`\`

      #### What the change does

      **Replaces 1 object (deleted and created again)**

      - \`Job/apps/0\`

      **Prunes 1 object (deleted from the cluster)**

      - \`Old/apps/0\`

      **Creates 1 object**

      - \`New/apps/0\`

      **Wrong before too**

      - \`Widget/apps/0\`: It was broken. (\`apps/web.yaml:7\`)

      **Changed files that reach nothing**

      - \`old.yaml\`: nothing lists it

      **Assumptions that could hide a fault**

      - Weighty 0

      <details><summary>1 routine assumption</summary>

      - Routine 0

      </details>
      "
    `);
  });

  it("keeps users' text inside code, where nothing is linked or run", () => {
    const markdown = renderMarkdown(reportOf([repository(2, NASTY), repository(12, NASTY, 'b')]));
    const html = marked.parse(markdown) as string;
    const outsideCode = html.replace(/<code[^>]*>.*?<\/code>/gs, '').replaceAll(/&(#39|quot);/g, '');
    const ours = /<\/?(h[234]|p|ul|li|strong|pre|details|summary)>|<!-- stuckcheck -->/g;
    expect(outsideCode.replace(ours, '')).not.toMatch(/[@#<>|`[\]$*_&\\]|GH-3|www\.|:tada:/);
    expect(html).toContain('@octocat #12 GH-3 &lt;img');
    expect(markdown).not.toMatch(/^\s*::|##\[/m);
  });

  it.each([
    [1, 600],
    [150, 30],
  ])('fits a comment, with %i clusters of %i findings', (clusters, count) => {
    const results = many(clusters, (at) => repository(count, ` ${at} ${'é'.repeat(90)}`, `cluster-${at}`));
    const markdown = renderMarkdown(reportOf([result({ name: 'fine' }), ...results]));
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(60_000);
    expect(markdown).toMatch(new RegExp(`${clusters} violated.*### \`cluster-0.*lacks a part.*Prunes`, 's'));
    expect((markdown.match(/^```/gm) ?? []).length % 2).toBe(0);
    expect(markdown.match(/<details>/g)?.length).toBe(markdown.match(/<\/details>/g)?.length);
  });
});

it('gives GitHub one annotation for each finding, at its line', () => {
  const odd = finding({ explanation: '100%\n::stop-commands::x', location: { file: 'a,b:c.yaml', line: 3 } });
  const results = [
    ...['one', 'two'].map((name) => result({ name, findings: [odd, finding({ object: 'Widget/b', known: true })] })),
    result({ verdict: 'inconclusive', notes: ['out of time'] }),
  ];
  expect(renderGithub(reportOf(results)).split('\n')).toEqual([
    '::error file=a%2Cb%3Ac.yaml,line=3,title=Widget/a violates eventually-ready::100%25 ::stop-commands::x',
    '::warning title=sample is inconclusive::out of time',
    '',
  ]);
});
