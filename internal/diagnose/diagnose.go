// Package diagnose classifies what has gone wrong with a job: errors from the API server, pods that do not start, pods
// that were disrupted, and failures in logs. The operator and the commands use it for both engines, so that the same
// cause gets the same reason everywhere. The rules for logs are in rules.yaml.
package diagnose

// Problem is a reason from package reasons, with a message for the user. The zero value means that nothing is wrong.
type Problem struct{ Reason, Message string }
