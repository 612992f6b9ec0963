import type { Table } from './table.js';

export const Alert: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.38.0..2.9.0 v1beta3:2.2.0..',
  fields: `
spec object
  eventMetadata string{} @ v1beta2,v1beta3:2.0.0-rc.3..
  eventSeverity string enum=info|error default=info
  eventSources object[] required
    apiVersion string
    kind string
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation @ ..0.32.0
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation|OCIRepository @ 0.32.0..2.8.0
      + required @ v1beta1:2.4.0.. v1beta2,v1beta3:2.0.0-rc.1..
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation|OCIRepository|ArtifactGenerator|ExternalArtifact @ 2.8.0..
    matchLabels string{} @ 0.27.0..
    name string required minLength=1
      + maxLength=53 @ v1beta1 v1beta2,v1beta3:..2.6.0
      + maxLength=253 @ v1beta2,v1beta3:2.6.0..
    namespace string minLength=1
      + maxLength=53 @ v1beta1 v1beta2,v1beta3:..2.6.0
      + maxLength=253 @ v1beta2,v1beta3:2.6.0..
  exclusionList string[]
  inclusionList string[] @ v1beta2,v1beta3:2.0.0-rc.2..
  providerRef object required
    name string required
  summary string
    + maxLength=255 @ v1beta2,v1beta3
  suspend boolean
status object open @ v1beta1,v1beta2
  + default={"observedGeneration":-1} @ 0.18.0..`,
};

export const Provider: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.38.0..2.9.0 v1beta3:2.2.0..',
  fields: `
spec object
  + rule=commitStatusTypes @ v1beta3:2.6.0..
  address string
    + pattern=httpScheme @ v1beta1
    + pattern=httpUrl @ v1beta2:..2.0.0
    + maxLength=2048 @ v1beta2,v1beta3
  certSecretRef object
    name string required
  channel string
    + maxLength=2048 @ v1beta2,v1beta3
  commitStatusExpr string @ v1beta3:2.6.0..
  interval string pattern=duration @ v1beta2 v1beta3:2.2.1..
    + default=600s @ ..0.38.2
  proxy string
    + pattern=httpScheme @ v1beta1
    + pattern=httpUrl maxLength=2048 @ v1beta2,v1beta3
  proxySecretRef object @ v1beta3:2.7.0..
    name string required
  secretRef object
    name string required
  serviceAccountName string @ v1beta3:2.6.0..
  suspend boolean @ 0.24.0..
  timeout string @ 0.34.0..
    + pattern=shortDuration @ 0.35.0..
  type string required
    + enum=slack|discord|msteams|rocket|generic|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix @ ..0.18.0
    + enum=slack|discord|msteams|rocket|generic|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie @ 0.18.0..0.19.0
    + enum=slack|discord|msteams|rocket|generic|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager @ 0.19.0..0.27.0
    + enum=slack|discord|msteams|rocket|generic|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana @ 0.27.0..0.31.0
    + enum=slack|discord|msteams|rocket|generic|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch @ 0.31.0..0.36.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch @ v1beta1:0.36.0..
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucket|azuredevops|googlechat|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch @ v1beta2:..2.0.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|pagerduty @ v1beta2:2.0.0..2.1.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|pagerduty|datadog @ v1beta2:2.1.0..2.2.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucketserver|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|pagerduty|datadog @ v1beta2:2.2.0..
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucketserver|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|pagerduty|datadog|nats @ v1beta3:..2.7.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|bitbucketserver|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|pagerduty|datadog|nats|zulip|otel @ v1beta3:2.7.0..2.8.0
    + enum=slack|discord|msteams|rocket|generic|generic-hmac|github|gitlab|gitea|giteapullrequestcomment|bitbucketserver|bitbucket|azuredevops|googlechat|googlepubsub|webex|sentry|azureeventhub|telegram|lark|matrix|opsgenie|alertmanager|grafana|githubdispatch|githubpullrequestcomment|gitlabmergerequestcomment|pagerduty|datadog|nats|zulip|otel @ v1beta3:2.8.0..
  username string
    + maxLength=2048 @ v1beta2,v1beta3
status object open @ v1beta1,v1beta2
  + default={"observedGeneration":-1} @ 0.18.0..`,
};

export const Receiver: Table = {
  served: 'v1beta1:..2.7.0 v1beta2:0.38.0..2.9.0 v1:2.0.0-rc.1..',
  fields: `
spec object
  + rule=oidcNeedsProviders @ 2.9.0..
  + rule=providersNeedOidc @ 2.9.0..
  + rule=noOidcSecret @ 2.9.0..
  + rule=secretUnlessOidc @ 2.9.0..
  events string[]
  interval string pattern=duration @ v1,v1beta2
    + default=600s @ ..0.38.2
    + default=10m @ v1
  oidcProviders object[] list=map keys=issuerURL @ 2.9.0..
    audience string
    issuerURL string required pattern=issuerUrl
    validations object[] required minItems=1
      expression string required
      message string required
    variables object[]
      expression string required
      name string required
  resourceFilter string @ v1:2.5.0..
  resources object[] required
    apiVersion string
    filter string @ 2.9.0..
    kind string
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation @ ..0.32.0
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation|OCIRepository @ 0.32.0..2.8.0
      + required @ v1,v1beta2:2.0.0-rc.1.. v1beta1:2.4.0..
      + enum=Bucket|GitRepository|Kustomization|HelmRelease|HelmChart|HelmRepository|ImageRepository|ImagePolicy|ImageUpdateAutomation|OCIRepository|ArtifactGenerator|ExternalArtifact @ 2.8.0..
    matchLabels string{} @ 0.27.0..
    name string required minLength=1
      + maxLength=53 @ v1,v1beta2:..2.6.0 v1beta1
      + maxLength=253 @ v1,v1beta2:2.6.0..
    namespace string minLength=1
      + maxLength=53 @ v1,v1beta2:..2.6.0 v1beta1
      + maxLength=253 @ v1,v1beta2:2.6.0..
  secretRef object
    + required @ v1:..2.9.0 v1beta1,v1beta2:2.4.0..
    name string required
  suspend boolean
  type string required
    + enum=generic|generic-hmac|github|gitlab|bitbucket|harbor|dockerhub|quay|gcr|nexus|acr @ v1:..2.3.0 v1beta1,v1beta2
    + enum=generic|generic-hmac|github|gitlab|bitbucket|harbor|dockerhub|quay|gcr|nexus|acr|cdevents @ v1:2.3.0..2.9.0
    + enum=generic|generic-hmac|generic-oidc|github|gitlab|bitbucket|harbor|dockerhub|quay|gcr|nexus|acr|cdevents @ 2.9.0..
status object open
  + default={"observedGeneration":-1} @ 0.18.0..`,
};
