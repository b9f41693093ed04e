package messages

import "strings"

// Command returns a `stoker` command about one job, in backticks. The command names the job's namespace, so it can be
// pasted whatever the namespace of the reader's context is.
func Command(subcommand, namespace, job string, flags ...string) string {
	words := append([]string{"stoker", subcommand, job, "-n", namespace}, flags...)
	return "`" + strings.Join(words, " ") + "`"
}
