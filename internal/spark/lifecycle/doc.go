// Package lifecycle is the state machine of a Spark job. It decides what happens next from the job's Policy, its
// stored Record, the observed Facts and the time, and does no I/O.
//
// Decide returns the next Record. The caller stores that Record in the job's status, and only then carries out what
// ActionsFor and the Record's methods ask for. So every action follows from stored state, and can be repeated after a
// crash.
//
// Where to look:
//   - decide.go: the order of decisions, and the transitions between phases;
//   - retry.go: whether and when a job is retried;
//   - growth.go: the sizes of a retry after the job has run out of memory;
//   - driver.go, driver_exit.go and driver_termination.go: what the driver pod shows;
//   - actions.go: what the controller does for a stored Record.
package lifecycle
