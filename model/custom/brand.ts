/** A registered symbol, so that a definition made by one copy of the package is known to another. */
const BRAND = Symbol.for('stuckcheck.definition');

type Brand = 'system' | 'controller' | 'process' | 'service' | 'property';

export function branded<Value extends object>(brand: Brand, value: Value): Value {
  return Object.freeze(Object.defineProperty({ ...value }, BRAND, { value: brand }));
}

export function hasBrand(value: unknown, brand: Brand): boolean {
  return typeof value === 'object' && value !== null && Reflect.get(value, BRAND) === brand;
}
