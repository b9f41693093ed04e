flink:
  restTLS: true
  defaultConfiguration:
    kubernetes.operator.reconcile.interval: 3 s
    kubernetes.operator.observer.progress-check.interval: 1 s
    # The tests run their own servers, on the sandbox's own bridge.
    kubernetes.operator.zookeeper.allowed-hosts: 10.244.0.1:*
    kubernetes.operator.user.artifacts.allowed-schemes: https;http;s3
    kubernetes.operator.user.artifacts.disallow-restricted-hosts: false
apis: {apache: true, stackable: true}
failureRules:
  - pattern: the vault (?P<name>\w+) is sealed
    cause: VaultSealed
    summary: The vault ${name} is sealed.
    remedy: Ask the security team to unseal it.
