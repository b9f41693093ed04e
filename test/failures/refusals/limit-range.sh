# A LimitRange allows less memory than an executor needs.
# cause: AdmissionDenied
# engines: spark-4.1.2
refused_job <<'YAML'
apiVersion: v1
kind: LimitRange
metadata: {name: small}
spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
YAML
