// The operator of examples/, with its fix: three controllers, two Databases, a deletion and one fault.
import { scenario } from '../../examples/database-operator.js';

export default scenario(true);
