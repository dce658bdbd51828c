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

# Each name gets a hash of its content, so a change rolls the pods.
configMapGenerator:
  - name: stackvet-config
    files:
      - stackvet.yaml
  - name: stackvet-packs
    files:
