# The type of an operator's state has changed since the checkpoint.
# cause: IncompatibleState
# engines: flink-1.20.0 flink-2.1.0
restore_changed_job String count
