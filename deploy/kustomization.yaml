apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: stackvet

labels:
  - pairs:
      app.kubernetes.io/name: stackvet

images:
  # Add `newName` with the repository that you pushed to.
  - name: stackvet
    newTag: 0.1.0

resources:
  - kubernetes/deployment.yaml
  - kubernetes/service.yaml
  - kubernetes/autoscaler.yaml
  - kubernetes/disruption-budget.yaml
  - kubernetes/network-policy.yaml

# One for each folder, as a ConfigMap is flat. Each name gets a hash of its content, so a change rolls the pods.
configMapGenerator:
  - name: stackvet-config
    files:
      - stackvet.yaml
      - stackvet.lock
  - name: stackvet-packs
    files:
      - packs/acme-1.yaml
      - packs/acme-2.yaml
  - name: stackvet-rules
    files:
      - packs/rules/images.guard
      - packs/rules/logs.guard
  - name: stackvet-schemas
    files:
      - packs/schemas/acme-network-zone.json
