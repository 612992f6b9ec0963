import { scenario } from '../examples/stale-list.js';

export default scenario(true);
