package stackable

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/finding"
)

// forAShell finds what a shell would have expanded. Hadoop's ${env.NAME} and Spark's ${env:NAME} are not among that.
var forAShell = regexp.MustCompile("\\$[A-Za-z_(]|\\$\\{\\w+}|`")

// wordsOf joins the items of a field and splits them into words, as upstream's shell does.
func wordsOf(items []string, field string, findings *finding.List) []word {
	words, isSpecial, err := split(strings.Join(items, " "))
	if err != nil {
		findings.Refuse(field, err.Error(), "close it, or write a backslash before it")
	}
	if isSpecial {
		findings.Warn(field, "no shell runs this, so variables, commands and operators are passed as text",
			"write $(NAME) for a variable of the pod, and put other such text in single quotes")
	}
	return words
}

// word is one argument, with the places at which it means a variable of the pod.
type word struct {
	text      string
	variables []int
}

func texts(words []word) (all []string) {
	for _, w := range words {
		all = append(all, w.text)
	}
	return all
}

var forTheKubelet = regexp.MustCompile(`^\$(\$|\([-.\w]+\))`)

// commandLine doubles each other $ that the kubelet would read.
func commandLine(words []word) (all []string) {
	for _, w := range words {
		var text strings.Builder
		for i := range len(w.text) {
			_, isVariable := slices.BinarySearch(w.variables, i)
			if text.WriteByte(w.text[i]); w.text[i] == '$' && !isVariable && forTheKubelet.MatchString(w.text[i:]) {
				text.WriteByte('$')
			}
		}
		all = append(all, text.String())
	}
	return all
}

// splitter holds what is left of a line, and the word so far.
type splitter struct {
	rest      string
	word      strings.Builder
	variables []int
	isSpecial bool
}

var (
	errOpenQuote = errors.New("a quote is never closed")
	podVariable  = regexp.MustCompile(`^\$\([A-Z_][A-Z0-9_]*\)`)
	substitution = regexp.MustCompile("^(\\$\\([^()]*\\)|`[^`]*`)")
)

// split also reports whether a shell would have done more than split.
func split(line string) (words []word, isSpecial bool, err error) {
	const blanks = " \t\r\n"
	s := &splitter{rest: line}
	for {
		if s.rest = strings.TrimLeft(s.rest, blanks); s.rest == "" {
			return words, s.isSpecial, nil
		}
		if rest, continues := strings.CutPrefix(s.rest, "\\\n"); continues {
			s.rest = rest
			continue
		}
		s.isSpecial = s.isSpecial || s.rest[0] == '#'
		for s.word.Reset(); s.rest != "" && !strings.Contains(blanks, s.rest[:1]); {
			if err := s.readPart(); err != nil {
				return nil, false, err
			}
		}
		words, s.variables = append(words, word{s.word.String(), s.variables}), nil
	}
}

func (s *splitter) readPart() error {
	switch s.rest[0] {
	case '\'':
		text, rest, closed := strings.Cut(s.rest[1:], "'")
		if !closed {
			return errOpenQuote
		}
		s.word.WriteString(text)
		s.rest = rest
	case '"':
		for s.rest = s.rest[1:]; !strings.HasPrefix(s.rest, `"`); s.readCharacter("\"\\$`\n") {
			if s.rest == "" {
				return errOpenQuote
			}
		}
		s.rest = s.rest[1:]
	default:
		s.isSpecial = s.isSpecial || strings.ContainsAny(s.rest[:1], ";&|<>")
		s.readCharacter("")
	}
	return nil
}

// readCharacter takes the characters that a backslash escapes, or none for all. A substitution stays in one piece.
func (s *splitter) readCharacter(escapable string) {
	length := 1
	switch first := s.rest[0]; {
	case first == '\\' && len(s.rest) > 1 && (escapable == "" || strings.Contains(escapable, s.rest[1:2])):
		if s.rest = s.rest[1:]; s.rest[0] == '\n' {
			s.rest = s.rest[1:]
			return
		}
	case first == '$' || first == '`':
		at := forAShell.FindStringIndex(s.rest[:min(len(s.rest), 256)])
		if podVariable.MatchString(s.rest) {
			s.variables = append(s.variables, s.word.Len())
		} else if at != nil && at[0] == 0 {
			s.isSpecial = true
		}
		length = max(len(substitution.FindString(s.rest)), 1)
	}
	s.word.WriteString(s.rest[:length])
	s.rest = s.rest[length:]
}
