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
	got.Add("input", "s3a://lake/orders/day=1")
	got.Add("serializer", "org.apache.spark.serializer.KryoSerializer")
	got.Add("password", "ab")
	got.AddFromArgs([]string{"-Dpassword=one", "--token", "two", "--input", "a-long-file-name"})
	if want := (Confidential{"jdbc:example", "one", "two"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestQuotedExceptionIsRedacted(t *testing.T) {
	for _, c := range []struct{ want, log string }{
		{
			"IOError: jdbc:x://h/db?user=a&password=[redacted]&ssl=true",
			"IOError: jdbc:x://h/db?user=a&password=hunter2&ssl=true",
		},
		{"IOError: https://bob:[redacted]@example.com/a", "IOError: https://bob:hunter2@example.com/a"},
		{`IOError: {"secretKey": [redacted], "a": 1}`, `IOError: {"secretKey": "hunter 2", "a": 1}`},
		{"IOError: Bearer [redacted] for [redacted]", "IOError: Bearer abcdef123456 for AKIAIOSFODNN7EXAMPLE"},
		{"IOError: no /3f2a9c1b7d4e8f0a6b5c9d2e1f7a3b8c/chk-7", "IOError: no /3f2a9c1b7d4e8f0a6b5c9d2e1f7a3b8c/chk-7"},
		{"IOError: no /s/savepoint-3f2a9c-1b7d4e8f0a6b/_metadata", "IOError: no /s/savepoint-3f2a9c-1b7d4e8f0a6b/_metadata"},
		{"no s3://a.b/5c3a9f0e7b1d4e6f8a2b0c9d1e3f5a7b/shared", "no s3://a.b/5c3a9f0e7b1d4e6f8a2b0c9d1e3f5a7b/shared"},
		{"at org.flink.kubernetes.Entry.main for [redacted]", "at org.flink.kubernetes.Entry.main for kubernetes"},
		{"IOError: bad [redacted]", "IOError: bad wJalrXUtnFEMI/K7MDENG/bPxRfiCY9xAmP1eK3y"},
		{"IOError: [redacted] and [redacted]", "IOError: own-value-too and own-value"},
		{
			"IOError: no /warehouse/reports/day=2030-01-01/part-00000",
			"IOError: no /warehouse/reports/day=2030-01-01/part-00000",
		},
		{"a.AbstractSingletonProxyFactoryBeanException: [31m", "a.AbstractSingletonProxyFactoryBeanException:\x1b[31m"},
		{"IOError: " + strings.Repeat("x ", 144) + "...", "IOError: " + strings.Repeat("x ", 9000)},
	} {
		if got := Quote(c.log, []string{"own-value", "own-value-too", "kubernetes"}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
