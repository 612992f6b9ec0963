import fc from 'fast-check';

const WRONG = {
  string: ['', 'other', 'Not_Valid', 'a.b', '../a', '200%', 7],
  number: [0, -1, 1, 70_000, 'x'],
  boolean: [true, false, 'x'],
};

function placesIn(value, path = []) {
  const below = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return below.flatMap(([key, child]) =>
    key === 'status' ? [] : [[...path, key], ...placesIn(child, [...path, key])],
  );
}

/** Leaves a field out, misspells it, repeats an item, or gives a field another value. */
function withMistake(manifest, [where, how]) {
  const copy = JSON.parse(JSON.stringify(manifest));
  const places = placesIn(copy);
  const path = places[where % places.length] ?? ['absent'];
  const [key, parent] = [path.at(-1), path.slice(0, -1).reduce((value, step) => value[step], copy)];
  const value = parent[key];
  const others = WRONG[typeof value];
  if (others && how % 4 > 0) parent[key] = others[how % others.length];
  else if (Array.isArray(parent)) parent.splice(Number(key), 1, ...(how % 3 > 0 ? [value, value] : []));
  else {
    delete parent[key];
    if (how % 5 === 1) parent[`${key}x`] = value;
    if (how % 5 === 2) parent[key] = Array.isArray(value) ? [] : typeof value === 'object' ? {} : null;
  }
  return copy;
}

/** One of the manifests, as it is or with up to two mistakes. */
export function slightlyWrong(manifests) {
  const mistake = fc.tuple(fc.nat(9999), fc.nat(419));
  return fc
    .tuple(fc.constantFrom(...manifests), fc.array(mistake, { maxLength: 2 }))
    .map(([manifest, mistakes]) => mistakes.reduce(withMistake, manifest));
}
