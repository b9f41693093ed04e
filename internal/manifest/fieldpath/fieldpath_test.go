package fieldpath

import "testing"

func TestPaths(t *testing.T) {
	for name, c := range map[string]struct{ got, want string }{
		"a top-level key": {Child("", "spec"), "spec"},
		"an identifier":   {Child("spec", "image"), "spec.image"},
		"a dotted key":    {Child("conf", "spark.app.name"), `conf["spark.app.name"]`},
		"a quote":         {Child("conf", `a"b`), `conf["a\"b"]`},
		"a list item":     {Index("spec.args", 2), "spec.args[2]"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", name, c.got, c.want)
		}
	}
}
