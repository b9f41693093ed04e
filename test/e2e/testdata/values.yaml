flink:
  restTLS: true
  defaultConfiguration:
    kubernetes.operator.reconcile.interval: 3 s
    kubernetes.operator.observer.progress-check.interval: 1 s
    # The test serves its jars itself, on the sandbox's own bridge.
    kubernetes.operator.user.artifacts.allowed-schemes: http
    kubernetes.operator.user.artifacts.disallow-restricted-hosts: false
apis: {apache: true, stackable: true}
