import { displayKey } from '../../model/kubernetes/object.js';
import { analyse } from '../../src/analysis/analyse.js';

export const run = (scenario, mode, options = {}) => analyse(scenario, mode, { remedies: false, ...options }).result;

export const findingsOf = ({ findings }) => findings.map(({ property, object }) => `${property} ${object}`).sort();

export const knownOf = ({ known }) => known.map(({ property, object }) => `${property} ${displayKey(object)}`).sort();
