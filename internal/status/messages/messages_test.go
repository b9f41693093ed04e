package messages

import (
	"slices"
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	const checkpoint = "/0a1b2c3d4e5f60718293a4b5c6d7e8f9/chk-12"
	for name, c := range map[string]struct {
		text         string
		confidential []string
		want         string
	}{
		"nested values":     {"use abc and abcdef", []string{"abc", "abcdef"}, "use [redacted] and [redacted]"},
		"a bearer token":    {"Bearer abcdefgh123 failed", nil, "Bearer [redacted] failed"},
		"an assignment":     {`s3.access-key: "a b", x=1`, nil, "s3.access-key: [redacted], x=1"},
		"a URL's password":  {"https://me:pw@example.com", nil, "https://me:[redacted]@example.com"},
		"a random word":     {"got " + strings.Repeat("aB3", 11), nil, "got [redacted]"},
		"a long path":       {"/opt/spark/examples/jars/spark-examples", nil, "/opt/spark/examples/jars/spark-examples"},
		"a checkpoint path": {checkpoint, nil, checkpoint},
	} {
		if got := Redact(c.text, c.confidential); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestShortenAndQuote(t *testing.T) {
	for name, c := range map[string]struct{ got, want string }{
		"a text that fits":       {Shorten("abcdef", 6), "abcdef"},
		"a long text":            {Shorten("abcdefg", 6), "abc..."},
		"a cut in a character":   {Shorten("abéfgh", 6), "ab..."},
		"unprintable characters": {Quote("\ta\x1bb\n", nil), "a b"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestConfidentialSkipsShortHarmlessValues(t *testing.T) {
	var got Confidential
	got.Add("mode", "batch")
	got.Add("url", "jdbc:example")
	got.Add("password", "ab")
	got.AddFromArgs([]string{"-Dpassword=one", "--token", "two", "--input", "a-long-file-name"})
	if want := (Confidential{"jdbc:example", "one", "two"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
