# The object store denies the request.
# cause: AccessDenied
# engines: spark-3.5.5
read_from_refusing_store 403 AccessDenied 'Access Denied'
