package diagnose

import (
	"regexp"
	"strings"
)

// The functions in this file read the messages of the API server's ResourceQuota admission plugin. Those messages
// reach Stoker in errors, in the conditions of Deployments, and in the logs of jobs.

var (
	quotaName    = regexp.MustCompile(`(?:exceeded|failed) quota: ([^\s,:]+)`)
	quotaExcerpt = regexp.MustCompile(`exceeded quota: [-.\w]+(, \w+: [-./\w=,]*\w)*`)
)

// isQuotaFull reports whether a ResourceQuota has no room for an object now, or has not computed its usage yet.
// Waiting can help in both cases.
func isQuotaFull(message string) bool {
	return strings.Contains(message, "exceeded quota") || strings.Contains(message, "status unknown for quota")
}

// IsQuotaError reports whether a message says that a ResourceQuota rejected an object, either because the quota is full
// or because the object lacks a request or a limit that the quota requires.
func IsQuotaError(message string) bool {
	return isQuotaFull(message) || strings.Contains(message, "failed quota") ||
		strings.Contains(message, "insufficient quota")
}

// QuotaName returns the name of the ResourceQuota that a message blames, or "".
func QuotaName(message string) string {
	if match := quotaName.FindStringSubmatch(message); match != nil {
		return match[1]
	}
	return ""
}

// FindQuotaExceeded returns the first "exceeded quota" message in a log, with its amounts and nothing else, or "".
func FindQuotaExceeded(log string) string { return quotaExcerpt.FindString(log) }
