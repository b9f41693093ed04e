version: "2"

run:
  build-tags: [differential, integration, e2e, bench, full]
  timeout: 20m

formatters:
  enable: [gofumpt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errchkjson
    - errorlint
    - exhaustive
    - forbidigo
    - funlen
    - gocognit
    - gocritic
    - gosec
    - lll
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        pure:
          files: ["**/internal/{spark,lifecycle,dialect,finding,access,bounds,fleet,flink,gang,kueue,schedule,preview,lint,view,why,redact}/**", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: this package decides and does not talk to a cluster}
            - {pkg: sigs.k8s.io/controller-runtime, desc: this package decides and does not talk to a cluster}
            - {pkg: os, desc: a manifest must reach nothing on the operator's disk}
            - {pkg: net/http, desc: the driver fetches what a job needs}
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - {pattern: '^resource\.ParseQuantity$', msg: 'use bounds.Quantity, which no text can keep busy'}
    funlen:
      lines: 60
      statements: 45
    gocognit:
      min-complexity: 25
    gosec:
      # G101 takes the names of Spark's properties for passwords. The rest concern subprocesses, paths and file modes:
      # the tools and tests run and write what they are told to.
      excludes: [G101, G204, G301, G304, G306, G702, G703]
    lll:
      line-length: 160
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A marker cannot be wrapped.
      - {source: '// \+kubebuilder:', linters: [lll]}
      - {path: _test\.go, linters: [forbidigo, funlen, gocognit, gosec]}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
