/** Runs in the page. It only shows and hides what was rendered, so no text of the report is ever parsed again. */
export const SCRIPT = `
const root = document.documentElement;
document.getElementById('theme').addEventListener('click', () => {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
});

for (const button of document.querySelectorAll('.copy')) {
  const label = button.textContent;
  button.addEventListener('click', async () => {
    const source = button.previousElementSibling;
    // The clipboard is closed to a page that came over plain HTTP, so the text is also selected.
    getSelection().selectAllChildren(source);
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = 'Copied';
    setTimeout(() => (button.textContent = label), 2000);
  });
}

function attach(viewer) {
  const part = (selector) => viewer.querySelector(selector);
  const all = part('.all');
  const isInLoop = (step) => step.closest('.loop');
  const steps = [...viewer.querySelectorAll('.step')];
  const panels = new Map([...part('.panels').children].map((panel) => [panel.dataset.panel, panel]));
  let current;
  // A click on the axis can choose a minor step while the others are hidden.
  const visible = () => steps.filter((step) => all.checked || step === current || !step.classList.contains('minor'));

  function mark(step, isChosen) {
    step.setAttribute('aria-selected', isChosen);
    for (const id of step.dataset.panels.split(' ')) panels.get(id).hidden = !isChosen;
  }
  function show(step) {
    if (current) mark(current, false);
    mark((current = step), true);
    const shown = visible();
    part('.cursor').style.left = step.dataset.at;
    part('.loop-band')?.style.setProperty('left', shown.find(isInLoop).dataset.at);
    part('.position').textContent = 'Step ' + (shown.indexOf(step) + 1) + ' of ' + shown.length;
  }
  function choose(step) {
    if (!step) return;
    show(step);
    part('.panels').scrollTop = 0;
    if (viewer.offsetHeight <= innerHeight) viewer.scrollIntoView({ block: 'nearest' });
    step.querySelector('.label').scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  const move = (by) => choose(visible()[visible().indexOf(current) + by]);
  const following = () => steps.slice(steps.indexOf(current) + 1);
  const isError = (step) => step.matches('.error, .fault');
  const keys = new Map(Object.entries({
    arrowleft: () => move(-1), arrowup: () => move(-1), k: () => move(-1),
    arrowright: () => move(1), arrowdown: () => move(1), j: () => move(1),
    home: () => choose(visible()[0]),
    end: () => choose(visible().at(-1)),
    e: () => choose(following().find(isError) ?? steps.find(isError)),
    l: () => choose(visible().find(isInLoop)),
    a: () => all.click(),
  }));

  all.addEventListener('change', () => {
    viewer.classList.toggle('showing-all', all.checked);
    const stays = (step) => all.checked || !step.classList.contains('minor');
    choose([current, ...following()].find(stays) ?? steps.findLast(stays));
  });
  viewer.addEventListener('click', ({ target }) => {
    if (target.dataset.move) move(Number(target.dataset.move));
    else choose(target.closest('.step'));
  });
  part('.plot').addEventListener('click', ({ clientX, currentTarget, target }) => {
    if (target.dataset.step) return choose(steps[target.dataset.step]);
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = (step) => Math.abs(parseFloat(step.dataset.at) - (100 * (clientX - left)) / width);
    choose(visible().reduce((best, step) => (distance(step) < distance(best) ? step : best)));
  });
  show(visible()[0]);
  return keys;
}

const viewers = new Map([...document.querySelectorAll('.viewer')].map((viewer) => [viewer, attach(viewer)]));
function nearestViewer() {
  const distance = (viewer) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    return Math.abs(top + bottom - innerHeight);
  };
  return [...viewers.keys()].filter((viewer) => viewer.checkVisibility()).sort((a, b) => distance(a) - distance(b))[0];
}
document.addEventListener('keydown', (event) => {
  const focused = event.target.closest('.viewer');
  const scrollsPage = !focused && ['ArrowUp', 'ArrowDown', 'Home', 'End'].includes(event.key);
  const viewer = focused ?? nearestViewer();
  const act = viewers.get(viewer)?.get(event.key.toLowerCase());
  if (!act || scrollsPage || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  viewer.querySelector('.diagram').focus({ preventScroll: true });
  act();
});
`;
