# The session token has expired.
# cause: AccessDenied
# engines: spark-4.1.2
read_from_refusing_store 400 ExpiredToken 'The provided token has expired.'
