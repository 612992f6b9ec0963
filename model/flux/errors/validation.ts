import { NOT_DECRYPTED } from './decryption.js';
import { cause, defineSites } from './site.js';

const DRY_RUN = 'kubectl apply --server-side --dry-run=server -f FILE';
const OWNERS = 'kubectl get KIND NAME -n NAMESPACE -o yaml --show-managed-fields';
const VARIABLE = cause(
  'A variable of spec.postBuild is empty or unset, or became a number or a boolean, since kustomize drops the quotes around it.',
  'Set the variable on this Kustomization, and put the quotes into its value.',
  { clue: /\$\{\w+|postBuild|substitute/ },
);
const LEFT_BEHIND = cause(
  'The live object keeps an old field, which the server set by default or another field manager owns, and which clashes with the new one.',
  'Remove the old field from the live object, or recreate the object.',
);

/** The API server finds an object invalid. */
export const VALIDATION = defineSites(
  'kubernetes/apimachinery pkg/util/validation and pkg/util/managedfields, as of 1.34; structured-merge-diff typed; the validation of built-in kinds',
  {
    fieldUnknown: {
      says: ['field not declared in schema', 'strict decoding error: unknown field', "unknown field '{field}' in"],
      means: 'The object has a field that the schema of its kind, in the version that is used, does not.',
      retry: 'futile',
      causes: [
        cause('The field is misspelt, or is indented to the wrong level.', 'Correct or remove it.'),
        cause(
          'The field belongs to another version of the kind: the CRD in the cluster is older or newer than the manifest.',
          'Upgrade the CRD first, or change apiVersion. Helm upgrades CRDs only with upgrade.crds: CreateReplace.',
        ),
        cause(
          'The live object still has a field that an upgrade took out of its CRD.',
          'Remove the field from the live object.',
          { only: /live object|current|existing/ },
        ),
      ],
      check: 'kubectl explain KIND.spec --recursive',
    },
    ownedInOldVersion: {
      says: ['failed to convert merged object to last applied version', 'failed to convert pruned object at version'],
      within: /not declared in schema/,
      role: 'opaque',
      means:
        "The live object's managedFields are recorded in an older API version, which lacks a field that the manifest now has.",
      retry: 'futile',
      fix: 'Change apiVersion in one commit and add the field in the next, once the object has been applied in the new version. Or reset its managedFields.',
      check: OWNERS,
    },
    secretRefused: {
      says: ['data values must be of type string'],
      role: 'opaque',
      means:
        'The API server refused a Secret. Old releases of Flux put these words in place of any reason, so as to hide its data.',
      retry: 'futile',
      causes: [
        NOT_DECRYPTED,
        cause(
          'The account that Flux acts as may not write Secrets there, or the namespace is missing.',
          'Grant that, or create it.',
        ),
        cause('A value is a number or a boolean, or is under data and not base64.', 'Quote it, under stringData.'),
      ],
      check: DRY_RUN,
    },
    inventoryName: {
      says: ['too many fields within'],
      means: "An object's name has an underscore, at which Flux splits the entries of its inventory.",
      retry: 'futile',
      fix: 'Rename the object, and take its entry out of status.inventory.',
    },
    wrongType: {
      says: [
        'expected string, got',
        'expected numeric (int or float), got',
        'expected boolean, got',
        'expected map, got',
        'expected list, got',
        'must be of type',
        'json: cannot unmarshal',
        'unrecognized type: ',
        'ReadString: expects',
        "got '{actual}', expected '{type}'",
        'quantities must match the regular expression',
        'expected string but got',
        'contains non-string',
        'cannot convert int64 to string',
      ],
      role: 'vague',
      means: 'A value in the object has another type than its field takes.',
      retry: 'futile',
      causes: [
        cause(
          'A key is left empty, and so is null. A plain helm install drops that, but a server-side apply or drift detection does not.',
          'Give it a value, or leave it out.',
          { only: /'null'|<nil>|Value:<nil/, clue: /./ },
        ),
        cause(
          'A number or a boolean lacks quotes where text is wanted, or the other way round, or a list is written as a mapping.',
          'Correct the field that the message names.',
        ),
        VARIABLE,
      ],
      check: DRY_RUN,
    },
    duplicateKey: {
      says: ['duplicate entries for key', 'Duplicate value:', 'The order in patch list'],
      means:
        'A list in the object has two entries with the same key, such as two variables of one name, or one port twice. Server-side apply refuses that.',
      retry: 'futile',
      causes: [cause('The manifest, a patch or the chart has the entry twice.', 'Remove one.'), LEFT_BEHIND],
    },
    keyOmitted: {
      says: [
        'associative list with keys has an element that omits key field',
        'associative list with keys may not have',
        'does not contain declared merge key',
      ],
      means:
        'An entry of a list lacks the field that identifies it, such as the protocol of a port or the name of a variable.',
      retry: 'futile',
      fix: 'Add that field.',
    },
    immutable: {
      says: [
        'field is immutable',
        'secret is immutable',
        'is immutable after creation',
        'updates to statefulset spec for fields other than',
        'cannot change roleRef',
        'may not change once set',
        'updates to parameters are forbidden',
        'pod updates may not change fields',
        'Value is immutable',
        'field can not be less than',
        'only dynamically provisioned pvc can be resized',
      ],
      role: 'opaque',
      means: 'The manifest differs from the live object in a field that cannot be changed once the object exists.',
      retry: 'futile',
      causes: [
        cause(
          'A commit, a new chart version or new values changed that field.',
          'Take the change back, or delete the object so that it is made anew. A Kustomization does that itself for an object with the annotation kustomize.toolkit.fluxcd.io/force: enabled.',
          { as: 'changed' },
        ),
        cause(
          'The cluster filled in that field, as it does volumeName and clusterIP, and the manifest blanks it or a forced upgrade replaces the object.',
          'Leave the field out of the manifest, and turn off upgrade.force.',
          { only: /clusterIP|PersistentVolumeClaim|volumeName/ },
        ),
      ],
      check: OWNERS,
      needs: ['changed'],
    },
    recreateFails: {
      says: ['immutable field detected'],
      role: 'opaque',
      means:
        'The API server found the object invalid. With force, Flux takes that for an immutable field and recreates the object, which failed.',
      retry: 'futile',
      causes: [
        cause(
          'The manifest is simply invalid, and force hides the real error.',
          'Turn off force, or apply it in a dry run, to see that error.',
          { clue: /not found/ },
        ),
        cause(
          'A field is immutable, and a finalizer, a webhook or RBAC keeps the old object from being deleted.',
          'Delete it by hand.',
        ),
      ],
      check: DRY_RUN,
    },
    exclusiveFields: {
      says: [
        'may not be specified when',
        'may not specify more than',
        'may not be used when',
        'may not have more than one field specified',
      ],
      means: 'The object would have two fields that exclude each other.',
      retry: 'futile',
      causes: [
        LEFT_BEHIND,
        cause(
          'The manifest has both, perhaps because a patch adds one and does not remove the other.',
          'Set the old one to null in the patch.',
        ),
      ],
      check: OWNERS,
    },
    fieldRequired: {
      says: ['Required value', 'missing required field'],
      means: 'The object would lack a field that its kind requires.',
      retry: 'futile',
      causes: [
        cause(
          'The manifest lacks the field or has it misindented, or a patch is applied as if it were a whole object.',
          'Add the field, or list the patch under patches.',
        ),
        cause(
          'The HelmRelease uses chartRef under an apiVersion, or with CRDs, that still require spec.chart.',
          'Use helm.toolkit.fluxcd.io/v2, with Flux 2.3 or later.',
          { only: /spec\.chart: Required/, clue: /chartRef/i },
        ),
        cause(
          'An entry that Git dropped or renamed is half left, because another field manager owns a part of it.',
          'Remove the entry from the live object.',
        ),
        VARIABLE,
      ],
      check: DRY_RUN,
    },
    notBase64: {
      says: ['illegal base64 data', 'error decoding from json'],
      means: 'A value that must be base64, such as one under data of a Secret, is not.',
      retry: 'futile',
      causes: [
        cause('It is plain text, or a variable that is filled in with plain text.', 'Use stringData, or encode it.'),
        { ...NOT_DECRYPTED, clue: /sops|input byte 3\b/i },
      ],
    },
    badName: {
      says: [
        'a lowercase RFC 1123',
        'a DNS-1035 label must',
        'a DNS-1123',
        'must be no more than {count} characters',
        'must be no more than {count} bytes',
        'a valid label must be',
        'name part must consist of',
        'resource name may not be empty',
      ],
      means: 'A name or a label is empty or too long, or has a character that it may not.',
      retry: 'futile',
      causes: [
        cause(
          "The chart's version has build metadata after a +, which Flux adds for reconcileStrategy: Revision and for a chartRef, and the chart copies it to a label.",
          'Have the chart replace + with _ and cut the label to 63 characters.',
          { only: /\d\+\w/, clue: /./ },
        ),
        cause(
          'The value is wrong as written, or is made from a long release name. With a targetNamespace, that is its name and that of the HelmRelease.',
          'Correct the value, or set spec.releaseName.',
        ),
        VARIABLE,
      ],
    },
    partsDisagree: {
      says: ['does not match template', '.name: Not found:'],
      means: 'Two parts of the workload disagree: its selector and its labels, or a mount and its volumes.',
      retry: 'futile',
      causes: [
        cause('The manifest, a patch or the values change one and not the other.', 'Make them agree.'),
        LEFT_BEHIND,
      ],
      check: OWNERS,
    },
    chartOrChartRef: {
      says: ['either chart or chartRef must be set'],
      means: 'A HelmRelease needs exactly one of spec.chart and spec.chartRef.',
      retry: 'futile',
      causes: [cause('The manifest has both or neither, perhaps through a patch.', 'Keep one.'), LEFT_BEHIND],
    },
    alreadyAllocated: {
      says: ['provided port is already allocated', 'provided IP is already allocated', 'range is full'],
      means: 'Other Services have that node port or address, or all of them.',
      retry: 'futile',
      fix: 'Choose another, or delete the old Service first.',
    },
    invalid: {
      says: [
        "' is invalid: ",
        'Unsupported value:',
        'in body should',
        'error validating data',
        'failed to create typed patch object',
      ],
      role: 'sequel',
      means: 'The API server finds the object invalid, in the field that the message names.',
      retry: 'futile',
      causes: [
        cause(
          'The reference names a kind of source that it cannot use.',
          'Give a Kustomization a GitRepository, an OCIRepository or a Bucket. A HelmRelease takes an OCIRepository under spec.chartRef.',
          { only: /sourceRef\.kind/, clue: /./ },
        ),
        cause('The duration has a unit that Flux does not take, such as d, or none.', 'Write it as 24h or 10m.', {
          only: /spec\.(?:interval|timeout|retryInterval)/,
          clue: /./,
        }),
        cause(
          'The manifest has a value that the field does not take, in this version of its kind.',
          'Correct the field.',
        ),
        VARIABLE,
      ],
      check: DRY_RUN,
    },
  },
  ['Kustomization', 'HelmRelease'],
);
