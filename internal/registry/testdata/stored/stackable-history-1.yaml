# The annotation is that of its objects.
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkHistoryServer
metadata:
  annotations:
    stoker.dev/fingerprint: v1:1b5315a6ffa9f3aa2f5c503dcb6737ea 8a998452c4f55fc2
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  name: tally
  namespace: jobs
  uid: uid-of-tally
spec:
  image:
    productVersion: 4.1.2
  logFileDirectory:
    s3:
      bucket:
        inline:
          bucketName: b
          connection:
            inline:
              credentials:
                secretClass: keys
              host: s3
      prefix: p
  nodes:
    roleGroups:
      default:
        replicas: 1
