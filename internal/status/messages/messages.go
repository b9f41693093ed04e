// Package messages makes text from outside Stoker safe to put in a status or an event: short, printable and free of
// secrets.
package messages

import (
	"strings"
	"unicode"
)

const (
	// MaxLength limits a message in a status, however much an admission webhook or the scheduler has to say.
	MaxLength = 4096
	// MaxQuoteLength limits the result of Quote.
	MaxQuoteLength = 300
)

// Quote prepares a line from a job's log or from another program for a status. It redacts secrets, replaces unprintable
// characters with spaces, and shortens the line to MaxQuoteLength.
func Quote(line string, confidential []string) string {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, Redact(line, confidential))
	return Shorten(strings.TrimSpace(printable), MaxQuoteLength)
}

// WithCause adds the cause to the message of an event, whose own reason is the previous operator's and says less.
func WithCause(message, cause string) string { return message + " (" + cause + ")" }

// Shorten cuts a message to at most maxBytes, including the ellipsis that marks the cut. It never splits a character.
func Shorten(message string, maxBytes int) string {
	const ellipsis = "..."
	if len(message) <= maxBytes {
		return message
	}
	return strings.ToValidUTF8(message[:maxBytes-len(ellipsis)], "") + ellipsis
}
