// Field numbers as in kubernetes/apiextensions-apiserver v0.34.3. `decode.ts` explains the notation.
const SCHEMA = [
  'Schema id $schema $ref:!s description type format title default:!JSON',
  'maximum:!d exclusiveMaximum:b minimum:!d exclusiveMinimum:b maxLength:!i minLength:!i pattern',
  'maxItems:!i minItems:!i uniqueItems:b multipleOf:!d enum:[]JSON maxProperties:!i minProperties:!i required:[]s',
  'items:SchemaOrList allOf:[]Schema oneOf:[]Schema anyOf:[]Schema not:Schema properties:{}Schema',
  'additionalProperties:!SchemaOrBool patternProperties:{}Schema dependencies:{}SchemaOrNames',
  'additionalItems:!SchemaOrBool definitions:{}Schema externalDocs:Documentation example:!JSON nullable:b',
  'x-kubernetes-preserve-unknown-fields:!b x-kubernetes-embedded-resource:b x-kubernetes-int-or-string:b',
  'x-kubernetes-list-map-keys:[]s x-kubernetes-list-type:!s x-kubernetes-map-type:!s x-kubernetes-validations:[]Rule',
].join(' ');

export const CRD_NUMBERS = `
CustomResourceDefinition metadata:ObjectMeta spec:Spec status:DefinitionStatus
Spec group:!s 3=names:Names scope:!s 7=versions:[]Version 9=conversion:Conversion preserveUnknownFields:b
Names plural:!s singular shortNames:[]s kind:!s listKind categories:[]s
Version name:!s served:!b storage:!b schema:Validation subresources:Subresources additionalPrinterColumns:[]Column deprecated:b deprecationWarning:!s selectableFields:[]Selectable
Validation openAPIV3Schema:Schema
Subresources status:Empty scale:ScalePaths
Empty
ScalePaths specReplicasPath:!s statusReplicasPath:!s labelSelectorPath:!s
Column name:!s type:!s format description priority:i jsonPath:!s
Selectable jsonPath:!s
Conversion strategy:!s webhook:Webhook
Webhook 2=clientConfig:ClientConfig conversionReviewVersions:[]s
ClientConfig service:ServiceAddress caBundle:bytes url:!s
ServiceAddress namespace:!s name:!s path:!s port:!i
DefinitionStatus conditions:[]DefinitionCondition acceptedNames:Names storedVersions:[]s
DefinitionCondition type:!s status:!s lastTransitionTime:Time reason message
${SCHEMA}
SchemaOrList schema:Schema list:[]Schema
SchemaOrBool allows:b schema:Schema
SchemaOrNames schema:Schema names:[]s
Documentation description url
Rule rule:!s message messageExpression reason:!s fieldPath optionalOldSelf:!b
`;
