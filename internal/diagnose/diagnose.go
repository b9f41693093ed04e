// Package diagnose classifies what has gone wrong with a job: errors from the API server, pods that do not start, pods
// that were disrupted, and exceptions in logs. Both engines use it, so that the same cause gets the same reason.
package diagnose

// Problem is a reason from package reasons, with a message for the user. The zero value means that nothing is wrong.
type Problem struct{ Reason, Message string }
