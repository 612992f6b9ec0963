const LIGHT = `color-scheme: light; --page: #f4f5f8; --card: #fff; --sunk: #f7f8fa; --line: #dde1e8; --ink: #1b2130;
  --quiet: #5d677a; --accent: #2f5fd0; --good: #17753f; --bad: #c22a35; --unsure: #935b00; --loop: #7443c9;`;
const DARK = `color-scheme: dark; --page: #0d1017; --card: #161b25; --sunk: #11151d; --line: #2b3342; --ink: #e2e7f0;
  --quiet: #97a2b6; --accent: #7ea6ff; --good: #5bd08c; --bad: #ff8088; --unsure: #efb74e; --loop: #b899ff;`;
const MONO = 'ui-monospace, SFMono-Regular, Menlo, Consolas, monospace';
const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

const PAGE = `
:root { ${LIGHT} }
@media (prefers-color-scheme: dark) { :root:not([data-theme="light"]) { ${DARK} } }
:root[data-theme="dark"] { ${DARK} }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
main, .top { max-width: 1440px; margin: auto; padding: 0 24px; }
.top { display: flex; justify-content: space-between; align-items: center; padding-top: 12px; }
.brand { font: 600 13px ${MONO}; color: var(--quiet); letter-spacing: .04em; }
h1, h2, h3 { min-width: 0; margin: 0; line-height: 1.3; }
h1 { font-size: 22px; }
h2 { font-size: 16px; }
h3 { font-size: 13px; margin-bottom: 6px; }
p { margin: 8px 0; }
ul { margin: 0; padding-left: 18px; }
a { color: var(--accent); }
code, pre, time, .diff { font: 12px/1.5 ${MONO}; }
code { background: ${tint('quiet', 12)}; border-radius: 4px; padding: 1px 5px; }
pre { margin: 6px 0; padding: 8px 10px; background: var(--sunk); border: 1px solid var(--line); border-radius: 6px; white-space: pre-wrap; }
blockquote { margin: 0; }
button, kbd { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 6px; }
button { padding: 2px 12px; cursor: pointer; }
button:hover { border-color: var(--accent); }
kbd { padding: 0 5px; font-size: 11px; }
:focus-visible { outline: 2px solid ${tint('accent', 60)}; outline-offset: -2px; }
summary { cursor: pointer; }
table { width: 100%; border-collapse: collapse; margin-top: 8px; }
.word { display: inline-block; max-width: 100%; overflow-wrap: anywhere; }
.copyable { display: flex; align-items: flex-start; gap: 6px; }
.copyable pre { flex: 1; min-width: 0; }
.sentence { display: block; margin: 3px 0; }
.patch span { display: block; padding-left: 2ch; text-indent: -2ch; overflow-wrap: anywhere; }
.summary > .remedies:has(.patch) { flex: 1 1 560px; }
.change dl { margin-top: 8px; }
.copy { margin-top: 6px; font-size: 12px; }
th, td { text-align: left; vertical-align: top; padding: 5px 12px 5px 0; border-top: 1px solid var(--line); }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 3px 14px; margin: 0; }
dt, th, .quiet { color: var(--quiet); font-weight: 400; }
dd { margin: 0; }
.result { margin: 6px 0 36px; }
.heading { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 12px; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; margin: 14px 0; padding: 16px 20px; }
.finding { padding: 0; overflow: hidden; }
.summary { display: flex; flex-wrap: wrap; gap: 12px 32px; padding: 16px 20px; }
.summary > div { flex: 1 1 520px; min-width: 0; }
.summary > .remedies { flex: 0 1 460px; }
.remedies p { margin: 3px 0; }
.remedies details { margin: 3px 0; }
.remedies .note { margin-bottom: 8px; font-size: 12.5px; }
.simulated > summary, .simulated > .note { margin: 0 20px 14px; }
.badge { --tone: var(--quiet); display: inline-block; padding: 0 9px; border-radius: 99px; font-size: 12px; font-weight: 600;
  line-height: 20px; white-space: nowrap; color: var(--tone); background: ${tint('tone', 13)}; }
.badge.good { --tone: var(--good); }
.badge.bad { --tone: var(--bad); }
.badge.unsure { --tone: var(--unsure); }
.note { border-left: 3px solid var(--unsure); padding: 4px 12px; background: ${tint('unsure', 8)}; }
.scope { margin: 8px 0; }
.scope ul { padding-left: 34px; color: var(--quiet); }
`;

const DIAGRAM = `
.viewer { --gutter: 104px; display: grid; grid-template-columns: minmax(0, 1fr) 380px; border-top: 1px solid var(--line); }
.toolbar { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 8px 20px; background: var(--sunk); }
.position { min-width: 120px; margin-left: 6px; font-variant-numeric: tabular-nums; }
.keys { margin-left: auto; font-size: 12px; }
.diagram, .panels { height: clamp(260px, 100vh - 270px, 620px); overflow: auto; border-top: 1px solid var(--line); }
.sheet { min-width: calc(var(--gutter) + var(--lanes) * 96px); min-height: 100%; padding-bottom: 14px;
  background: linear-gradient(90deg, transparent calc(50% - .5px), var(--line) 0 calc(50% + .5px), transparent 0)
    var(--gutter) 0 / calc((100% - var(--gutter)) / var(--lanes)) 100% repeat-x; }
.lanes { position: sticky; top: 0; z-index: 3; display: flex; padding: 8px 0 8px var(--gutter); background: var(--card); border-bottom: 1px solid var(--line); }
.lane { flex: 1 1 0; min-width: 0; display: flex; justify-content: center; align-items: center; padding: 0 3px; }
.lane span { padding: 3px 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--sunk); font-size: 12px;
  font-weight: 600; line-height: 1.25; text-align: center; max-height: 54px; overflow: hidden; }
.step, .mark { --tone: var(--quiet); }
.action { --tone: var(--accent); }
.error { --tone: var(--bad); }
.fault { --tone: var(--unsure); }
.step { display: flex; height: 38px; cursor: pointer; --fill: var(--card); background: linear-gradient(90deg, var(--card) var(--gutter), transparent 0); }
.step.minor { display: none; opacity: .75; }
.showing-all .step.minor, .step.minor[aria-selected="true"] { display: flex; }
.step:hover { box-shadow: inset 0 0 0 40px ${tint('accent', 5)}; }
.step[aria-selected="true"] { --fill: color-mix(in srgb, var(--accent) 12%, var(--card)); opacity: 1;
  box-shadow: inset 3px 0 var(--accent), inset 0 0 0 40px ${tint('accent', 12)}; }
.step time { flex: 0 0 var(--gutter); padding: 17px 8px 0 0; text-align: right; color: var(--quiet); font-size: 11px; white-space: nowrap; overflow: hidden; }
.track { --lane: calc(100% / var(--lanes)); position: relative; flex: 1; min-width: 0; }
.track > *, .plot i, .ticks span { position: absolute; }
.label { top: 3px; display: flex; gap: 6px; font-size: 12.5px; white-space: nowrap; background: var(--fill); padding: 0 4px;
  scroll-margin: 110px 0 50px var(--gutter); }
.who { display: none; }
.label .text { overflow: hidden; text-overflow: ellipsis; }
.label em { font-style: normal; font-weight: 600; color: var(--loop); }
.action .text, .error .text, .fault .text { color: var(--tone); }
.rightwards .label { left: calc((var(--left) + .5) * var(--lane) + 3px); max-width: calc(100% - (var(--left) + .5) * var(--lane) - 14px); }
.leftwards .label { right: calc(100% - (var(--right) + .5) * var(--lane) + 3px); max-width: calc((var(--right) + .5) * var(--lane) - 6px); }
.dot { top: 22px; left: calc((var(--from) + .5) * var(--lane) - 4px); width: 8px; height: 8px; border-radius: 50%; background: var(--tone); }
.arrow { top: 25px; left: calc((var(--left) + .5) * var(--lane)); width: calc((var(--right) - var(--left)) * var(--lane)); border-top: 2px solid var(--tone); }
.arrow::after { content: ""; position: absolute; top: -6px; right: -1px; border: 5px solid transparent; border-left: 9px solid var(--tone); border-right: 0; }
.arrow.back { transform: scaleX(-1); }
.loop { position: relative; margin-top: 8px; padding: 18px 0 4px; background: linear-gradient(90deg, var(--card) var(--gutter), transparent 0); }
.loop::after { content: ""; position: absolute; inset: 0 6px; border: 1.5px solid var(--loop); border-radius: 8px; background: ${tint('loop', 5)}; pointer-events: none; }
.tab { position: absolute; top: 0; left: 6px; padding: 0 10px; border-radius: 8px 0; background: var(--loop); color: var(--card); font-size: 12px; font-weight: 600; }
`;

const AXIS = `
.axis { grid-column: 1 / -1; display: grid; grid-template-columns: fit-content(220px) minmax(0, 1fr); gap: 0 14px; padding: 4px 20px 6px;
  background: var(--sunk); font-size: 11px; color: var(--quiet); }
.names span, .band { display: block; height: 18px; line-height: 18px; }
.names span { min-width: 70px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; text-align: right; }
.plot, .band { position: relative; cursor: pointer; }
.ticks { border-top: 1px solid var(--line); }
.ticks span { padding-left: 3px; border-left: 1px solid var(--line); white-space: nowrap; }
.mark { z-index: 1; top: 3px; width: 4px; height: 12px; margin-left: -1px; border-radius: 2px; background: var(--tone); }
.loop-band, .cursor { pointer-events: none; }
.loop-band { top: 0; right: 0; bottom: 18px; background: ${tint('loop', 14)}; }
.cursor { top: 0; bottom: 12px; border-left: 2px solid var(--accent); transition: left .12s; }
.life { top: 5px; height: 8px; border-radius: 4px; background: color-mix(in srgb, var(--good) 55%, var(--sunk)); }
.life.fading { mask: linear-gradient(90deg, #000, transparent); }
.life.stale { background: var(--unsure); }
.life.expired { top: 8px; height: 0; border-top: 2px dotted var(--bad); border-radius: 0; background: none; }
.use { z-index: 1; top: 4px; width: 10px; height: 10px; margin-left: -4px; border-radius: 50%; background: var(--good); }
.use.refused { border-radius: 1px; background: var(--bad); transform: rotate(45deg); }
.plot .again { z-index: 0; top: 7px; height: 4px; margin: 0; border-radius: 0; transform: none; }
.again.mark { opacity: .35; }
.legend { grid-column: 2; display: flex; flex-wrap: wrap; justify-content: flex-end; gap: 0 14px; }
.legend span { display: flex; align-items: center; gap: 5px; }
.legend .life { width: 18px; }
`;

const PANELS = `
.panels { border-left: 1px solid var(--line); font-size: 13px; }
.panels section { padding: 12px 16px; border-bottom: 1px solid var(--line); }
.panels h3 .quiet { font-size: 12px; }
.diff div { padding: 0 6px; }
.diff .path { padding: 4px 0 0; color: var(--quiet); }
.added { color: var(--good); background: ${tint('good', 10)}; }
.removed { color: var(--bad); background: ${tint('bad', 10)}; }
.owner { margin-top: 6px; }
.owner strong { display: block; font-size: 12px; }
.owner code { display: inline-block; margin-top: 2px; padding: 0 5px; font-size: 11px; }
.owner .changed { color: var(--accent); background: ${tint('accent', 14)}; }
.queue { margin: 0; font-size: 12px; }
.queue th, .queue td { padding: 3px 8px 3px 0; white-space: nowrap; }
@media (max-width: 900px) {
  main, .top { padding-inline: 10px; }
  .viewer { grid-template-columns: minmax(0, 1fr); }
  .diagram { height: 36vh; min-height: 180px; }
  .panels { height: 32vh; min-height: 160px; border-left: 0; }
  .keys, .ticks span:nth-child(even) { display: none; }
}
`;

/** A phone has no room for lanes, so the diagram becomes a list, and so do the rows of a wide table. */
const PHONE = `
@media (max-width: 640px) {
  .card:not(.finding), .summary { padding-inline: 12px; }
  .toolbar, .axis { padding-inline: 10px; }
  .axis { grid-template-columns: fit-content(96px) minmax(0, 1fr); gap: 0 8px; }
  .legend { grid-column: 1 / -1; }
  .position { min-width: 0; }
  .viewer { --gutter: 0px; }
  .sheet { min-width: 0; background: none; }
  .lanes, .arrow, .dot { display: none; }
  .step { height: auto; padding: 4px 10px; }
  .step time { flex-basis: 84px; padding: 2px 8px 0 0; white-space: normal; }
  .step .track .label { position: static; display: block; max-width: none; white-space: normal; background: none; scroll-margin: 24px 0; }
  .who { display: inline; font-weight: 600; }
  .who::after { content: ":"; }
  .label em { white-space: nowrap; }
  .label .text { overflow-wrap: anywhere; }
  .step:hover { box-shadow: none; }
  .step[aria-selected="true"] { box-shadow: inset 3px 0 var(--accent); background: var(--fill); }
  .summary dl, .diagnosis dl, .change dl { display: block; }
  .summary dt, .diagnosis dt, .change dt { margin-top: 6px; }
  .wide thead { display: none; }
  .wide tr { display: flex; flex-wrap: wrap; gap: 2px 10px; padding: 6px 0; border-top: 1px solid var(--line); }
  .wide td { min-width: 0; padding: 0; border: 0; }
}
@media (prefers-reduced-motion) { .cursor { transition: none; } }
`;

export const STYLE = PAGE + DIAGRAM + AXIS + PANELS + PHONE;
