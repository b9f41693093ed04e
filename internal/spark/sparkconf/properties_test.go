package sparkconf

import (
	"maps"
	"testing"

	"github.com/magiconair/properties"
	"pgregory.net/rapid"

	_ "stoker.dev/stoker/test/seed"
)

func TestKeysAndValuesAreEscaped(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab=: #!\\\t\n\r\f${}uö数")))
	rapid.Check(t, func(t *rapid.T) {
		want, conf := map[string]string{}, Conf{}
		for key, value := range rapid.MapOf(text, text).Draw(t, "properties") {
			want["spark."+key] = value
			conf.Set("spark."+key, value, "")
		}
		read, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(conf.Text()))
		if err != nil || !maps.Equal(read.Map(), want) {
			t.Fatalf("%q reads as %v (%v), want %q", conf.Text(), read, err, want)
		}
	})
}
