#!/bin/sh
# An operator that is a loop around kubectl. It publishes each Note as a ConfigMap.
# It has a crash bug, which --fixed mends. It knows nothing of stuckcheck.

publish() {
  echo "publishing $1"
  kubectl get configmap "$1" >/dev/null 2>&1 || kubectl create configmap "$1" --from-literal="text=$2"
}

mark() {
  kubectl patch note "$1" --subresource=status --type=merge --patch="{\"status\":{\"published\":$2}}"
}

while sleep 0.5; do
  kubectl get notes --output=go-template \
    --template='{{range .items}}{{if not .status.published}}{{.metadata.name}} {{.spec.text}}{{"\n"}}{{end}}{{end}}' |
    while read -r name text; do
      if [ "$1" = --fixed ]; then
        publish "$name" "$text" && mark "$name" true
      else
        # The crash bug: it marks the Note first. It takes the mark back after an error, but can't if it is killed.
        { mark "$name" true && publish "$name" "$text"; } || mark "$name" false
      fi
    done
done
