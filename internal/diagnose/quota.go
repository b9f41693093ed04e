package diagnose

import (
	"regexp"
)

// The functions in this file read the messages of the API server's ResourceQuota admission plugin. Those messages
// reach Stoker in errors, in the conditions of Deployments, and in the logs of jobs.

var quotaName = regexp.MustCompile(`(?:exceeded|failed) quota: ([^\s,:]+)`)

// isQuotaFull reports whether a ResourceQuota has no room for an object now, or has not computed its usage yet.
// Waiting can help in both cases.
func isQuotaFull(message string) bool {
	return containsAny(message, "exceeded quota", "status unknown for quota", "insufficient quota")
}

// QuotaName returns the name of the ResourceQuota that a message blames, or "".
func QuotaName(message string) string {
	if match := quotaName.FindStringSubmatch(message); match != nil {
		return match[1]
	}
	return ""
}
