# The checkpoint has state for an operator whose ID has changed.
# cause: IncompatibleState
# engines: flink-2.1.0
restore_changed_job Long tally
