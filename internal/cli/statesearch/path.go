package statesearch

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"stoker.dev/stoker/internal/flink/artifact"
)

const (
	fileScheme       = "file"
	metadataFile     = "_metadata"
	checkpointPrefix = "chk-"
)

// location is a parsed Flink path. Flink does not percent-encode paths, so net/url would misread some.
type location struct {
	scheme string
	// host is what stands between the scheme and the path: a bucket, a host, or container@host.
	host string
	// path is absolute and has no trailing slash, unless the path is the root.
	path string
}

// locationPattern has groups for the scheme, the host and the path, each of which is optional.
var locationPattern = regexp.MustCompile(`^(?:([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?)?(/.*)?$`)

// parseLocation parses a URI or an absolute path. A path without a scheme is a file: path, as it is by default in
// Flink.
func parseLocation(text string) (parsed location, isValid bool) {
	match := locationPattern.FindStringSubmatch(text)
	if match == nil {
		return location{}, false
	}
	scheme, host, absolutePath := strings.ToLower(match[1]), match[2], match[3]
	if host == "" && absolutePath == "" {
		return location{}, false
	}
	if scheme == "" {
		scheme = fileScheme
	}
	return location{scheme: scheme, host: host, path: path.Clean("/" + absolutePath)}, true
}

// trailingPunctuation matches the end of a path that was copied from the end of a sentence.
var trailingPunctuation = regexp.MustCompile(`(/(?:chk-\d+|savepoint-[0-9a-f]+-[0-9a-f]+|_metadata))[.,;]$`)

func isSpaceOrQuote(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’", r)
}

// CleanPath returns the directory of a checkpoint or savepoint, given its path as a user may have pasted it: with
// quotes, punctuation, trailing slashes or the _metadata file.
func CleanPath(pasted string) (string, error) {
	text := strings.TrimFunc(pasted, isSpaceOrQuote)
	text = strings.TrimRight(trailingPunctuation.ReplaceAllString(text, "$1"), "/")
	text = strings.TrimRight(strings.TrimSuffix(text, "/"+metadataFile), "/")

	const examples = "s3://bucket/checkpoints/JOB-ID/chk-42 or /data/savepoints/savepoint-1a2b3c-4d5e6f"
	_, isValid := parseLocation(text)
	switch {
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("the path contains a line break or another control character; give one path on one line")
	case !isValid:
		return "", fmt.Errorf("%q is neither a URI with a scheme nor an absolute path; "+
			"write the path as the JobManager sees it, such as %s", pasted, examples)
	case strings.HasSuffix(text, "/chk-N"):
		return "", errors.New("chk-N is a placeholder; replace N with the checkpoint's number, or use --latest")
	}
	return text, nil
}

// IsSamePath reports whether two paths name the same directory, as file:/data/a and /data/a/ do.
func IsSamePath(a, b string) bool {
	first, isValid := canonicalLocation(a)
	second, _ := canonicalLocation(b)
	return isValid && first == second
}

// canonicalLocation parses a path without its _metadata file, and treats all S3 schemes as one.
func canonicalLocation(text string) (parsed location, isValid bool) {
	parsed, isValid = parseLocation(strings.TrimSuffix(text, "/"+metadataFile))
	if artifact.IsS3(parsed.scheme) {
		parsed.scheme = "s3"
	}
	return parsed, isValid
}

// splitPath splits a path after its last slash, and normalizes nothing.
func splitPath(text string) (directory, name string) {
	nameStart := strings.LastIndex(text, "/") + 1
	return text[:nameStart], text[nameStart:]
}

// checkpointNumber returns N for the name chk-N, and -1 for any other name.
func checkpointNumber(name string) int64 {
	digits, hasPrefix := strings.CutPrefix(name, checkpointPrefix)
	number, err := strconv.ParseUint(digits, 10, 63)
	if !hasPrefix || err != nil {
		return -1
	}
	return int64(number)
}

// IsOlderCheckpoint reports whether both paths are checkpoints of one job, and the first has the lower number.
func IsOlderCheckpoint(older, newer string) bool {
	olderDirectory, olderName := splitPath(older)
	newerDirectory, newerName := splitPath(newer)
	olderNumber := checkpointNumber(olderName)
	return IsSamePath(olderDirectory, newerDirectory) && olderNumber >= 0 && olderNumber < checkpointNumber(newerName)
}

// IsCheckpointIn reports whether a path is a chk-N in the directory.
func IsCheckpointIn(checkpoint, directory string) bool {
	parent, name := splitPath(checkpoint)
	return checkpointNumber(name) >= 0 && IsSamePath(parent, directory)
}
