apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, stoker.yaml]
images:
  # Where `make image PUSH=...` put the image.
  - {name: stoker, newName: registry.example.com/stoker}
