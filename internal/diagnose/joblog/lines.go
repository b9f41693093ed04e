package joblog

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
)

const (
	// MaxBytes is how much of the end of a log is read. One stack trace of Spark 4 can exceed 64 KiB.
	MaxBytes = 256 << 10
	// MaxLines is how many lines at the end of a log are read.
	MaxLines = 1000
	// maxLineBytes cuts the lines that hold a class path, a query plan or binary data.
	maxLineBytes = 2000
)

// colorPattern matches the escape sequences with which Python 3.13 and some loggers color their output.
var colorPattern = regexp.MustCompile("\x1b\\[[0-9;]*m")

// splitLines returns the lines at the end of a log as plain text. A record in JSON becomes the lines that a logger
// would have written without JSON.
func splitLines(log string) []string {
	log = log[max(0, len(log)-MaxBytes):]

	var lines []string
	rawLines := strings.SplitAfter(strings.TrimRight(log, "\n"), "\n")
	for _, line := range rawLines[max(0, len(rawLines)-MaxLines):] {
		if strings.HasPrefix(line, "{") {
			line = cmp.Or(formatJSONRecord(line), line)
		}
		for part := range strings.SplitSeq(strings.TrimRight(line, "\r\n"), "\n") {
			lines = append(lines, cleanLine(part))
		}
	}
	return lines
}

// cleanLine shortens a line, and removes colors, invalid UTF-8 and what a progress bar has overwritten.
func cleanLine(line string) string {
	line = line[strings.LastIndexByte(line, '\r')+1:]
	line = strings.ToValidUTF8(line[:min(len(line), maxLineBytes)], "")
	if strings.Contains(line, "\x1b") {
		line = colorPattern.ReplaceAllString(line, "")
	}
	return strings.TrimRightFunc(line, unicode.IsSpace)
}

// jsonRecord has the fields of Spark 4's structured logging, and those of Log4j's layout for the Elastic Common Schema.
type jsonRecord struct {
	Level     string `json:"level"`
	Logger    string `json:"logger"`
	Msg       string `json:"msg"`
	Exception struct {
		Class      string `json:"class"`
		Msg        string `json:"msg"`
		StackTrace []struct {
			Class  string `json:"class"`
			Method string `json:"method"`
		} `json:"stacktrace"`
	} `json:"exception"`

	ECSLevel      string `json:"log.level"`
	ECSLogger     string `json:"log.logger"`
	ECSMessage    string `json:"message"`
	ECSStackTrace string `json:"error.stack_trace"`
}

// jsonTimestamp stands in for the time of a record in JSON, so that the record has the form of Spark's default layout.
const jsonTimestamp = "00/00/00 00:00:00 "

// formatJSONRecord returns a record in JSON as text, or "" if the line is no such record.
func formatJSONRecord(line string) string {
	var record jsonRecord
	if json.Unmarshal([]byte(line), &record) != nil || record.Level+record.ECSLevel == "" {
		return ""
	}
	message := cmp.Or(record.Msg, record.ECSMessage)
	lines := []string{jsonTimestamp + record.Level + record.ECSLevel + " " + record.Logger + record.ECSLogger + ": "}

	exception := record.Exception
	switch {
	case record.ECSStackTrace != "":
		lines = append(lines, strings.TrimSpace(record.ECSStackTrace))
	case strings.Contains(exception.Class, "."):
		lines = append(lines, exception.Class+": "+exception.Msg)
		for _, frame := range exception.StackTrace {
			lines = append(lines, "\tat "+frame.Class+"."+frame.Method+"()")
		}
	}
	lines[0] += strings.ReplaceAll(message, "\n", " ")
	return strings.Join(lines, "\n")
}
