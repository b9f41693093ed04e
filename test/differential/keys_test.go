//go:build differential && full

package differential

import (
	"archive/zip"
	"encoding/binary"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// TestLintKnowsTheKeysInTheJars proves that the linter's lists of configuration keys match the jars of Spark
// and Flink. With UPDATE=1 it writes the lists.
func TestLintKnowsTheKeysInTheJars(t *testing.T) {
	for name, c := range map[string]struct{ jars, classes, key string }{
		"spark": {"spark-*/pyspark/jars/spark-*.jar", `\.class$`, `^spark\.[a-zA-Z][-\w.]*\w$`},
		"flink": {
			"flink-*/pyflink/lib/flink-*.jar",
			`^org/apache/flink/.*Options\.class$`, `^[a-z][-a-z0-9]+\.[-\w.]*[a-zA-Z0-9]$`,
		},
	} {
		classes, key, keys := regexp.MustCompile(c.classes), regexp.MustCompile(c.key), map[string]bool{}
		for _, version := range map[string][]string{"spark": h.SparkVersions, "flink": h.FlinkVersions}[name] {
			for _, jar := range h.Must(filepath.Glob(filepath.Join(h.ToolPath(), strings.Replace(c.jars, "*", version, 1)))) {
				archive := h.Must(zip.OpenReader(jar))
				for _, file := range archive.File {
					if classes.MatchString(file.Name) {
						for _, text := range constants(h.Must(io.ReadAll(h.Must(file.Open())))) {
							if key.MatchString(text) && !strings.HasPrefix(text, "org.") && !strings.HasPrefix(text, "java") {
								keys[text] = true
							}
						}
					}
				}
				h.Check(t, archive.Close())
			}
		}
		want := strings.Join(slices.Sorted(maps.Keys(keys)), "\n") + "\n"
		file := h.Path("internal", "cli", "lint", name+"-keys.txt")
		if os.Getenv("UPDATE") != "" {
			h.Check(t, os.WriteFile(file, []byte(want), 0o644))
		}
		if string(h.Must(os.ReadFile(file))) != want {
			t.Errorf("%s is out of date; run this test with UPDATE=1", file)
		}
	}
}

// constants returns the texts in a class's constant pool.
func constants(class []byte) (texts []string) {
	sizes := map[byte]int{
		3:  4,
		4:  4,
		5:  8,
		6:  8,
		7:  2,
		8:  2,
		9:  4,
		10: 4,
		11: 4,
		12: 4,
		15: 3,
		16: 2,
		17: 4,
		18: 4,
		19: 2,
		20: 2,
	}
	for left, rest := int(binary.BigEndian.Uint16(class[8:]))-1, class[10:]; left > 0; left-- {
		size := sizes[rest[0]]
		switch rest[0] {
		case 1:
			size = 2 + int(binary.BigEndian.Uint16(rest[1:]))
			if text := rest[3 : 1+size]; len(text) < 120 && slices.Contains(text, '.') {
				texts = append(texts, string(text))
			}
		case 5, 6:
			// A long and a double take two places.
			left--
		}
		rest = rest[1+size:]
	}
	return texts
}
