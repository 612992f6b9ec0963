/** Runs in the page. It only shows and hides what was rendered, so no text of the report is ever parsed again. */
export const SCRIPT = `
const root = document.documentElement;
document.getElementById('theme').addEventListener('click', () => {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
});

function attach(viewer) {
  const part = (selector) => viewer.querySelector(selector);
  const [diagram, all] = [part('.diagram'), part('.all')];
  const steps = [...viewer.querySelectorAll('.step')];
  const panels = new Map([...part('.panels').children].map((panel) => [panel.dataset.panel, panel]));
  const visible = () => steps.filter((step) => all.checked || !step.classList.contains('minor'));
  let current;

  function mark(step, isChosen) {
    step.setAttribute('aria-selected', isChosen);
    for (const id of step.dataset.panels.split(' ')) panels.get(id).hidden = !isChosen;
  }
  function choose(step) {
    if (!step) return;
    if (current) mark(current, false);
    mark((current = step), true);
    part('.cursor').style.left = step.dataset.at;
    part('.position').textContent = 'Step ' + (visible().indexOf(step) + 1) + ' of ' + visible().length;
    const [box, frame] = [step.getBoundingClientRect(), diagram.getBoundingClientRect()];
    const isInView = box.top > frame.top + 2 * box.height && box.bottom < frame.bottom - box.height;
    if (!isInView) diagram.scrollTop += box.top - frame.top - frame.height / 2;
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
    l: () => choose(visible().find((step) => step.closest('.loop'))),
    a: () => all.click(),
  }));

  all.addEventListener('change', () => {
    viewer.classList.toggle('showing-all', all.checked);
    choose([current, ...following()].find((step) => visible().includes(step)) ?? visible().at(-1));
  });
  viewer.addEventListener('click', ({ target }) => {
    if (target.dataset.move) move(Number(target.dataset.move));
    else choose(target.closest('.step'));
  });
  part('.plot').addEventListener('click', ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = (step) => Math.abs(parseFloat(step.dataset.at) - (100 * (clientX - left)) / width);
    choose(visible().reduce((best, step) => (distance(step) < distance(best) ? step : best)));
  });
  choose(visible()[0]);
  return keys;
}

const viewers = new Map([...document.querySelectorAll('.viewer')].map((viewer) => [viewer, attach(viewer)]));
function nearestViewer() {
  const distance = (viewer) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    return Math.abs(top + bottom - innerHeight);
  };
  return [...viewers.keys()].sort((a, b) => distance(a) - distance(b))[0];
}
document.addEventListener('keydown', (event) => {
  const focused = event.target.closest('.viewer');
  const scrollsPage = !focused && ['ArrowUp', 'ArrowDown', 'Home', 'End'].includes(event.key);
  const viewer = focused ?? nearestViewer();
  const act = viewers.get(viewer)?.get(event.key.toLowerCase());
  if (!act || scrollsPage || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  viewer.querySelector('.diagram').focus();
  act();
});
`;
