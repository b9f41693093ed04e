// Package bounds holds what no manifest may exceed, since reading it would take a worker's time and memory without end.
package bounds

import (
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Kubernetes works out every digit of a quantity such as 1e-999999999, both to parse and to compare it.
var endless = regexp.MustCompile(`[eE][+-]?\d{5,}|\d{100,}`)

// Defuse returns a text in which no such quantity parses, or the same slice if it has none. Any other string of a JSON
// text stays valid, in base64 too, so the result fails to decode only where a quantity is wanted.
func Defuse(text []byte) []byte {
	if !endless.Match(text) {
		return text
	}
	return endless.ReplaceAll(text, []byte("${0}AAAA"))
}

// Quantity is resource.ParseQuantity for a text that comes from a manifest.
func Quantity(text string) (resource.Quantity, error) {
	return resource.ParseQuantity(string(Defuse([]byte(text)))) //nolint:forbidigo // This is the guarded call.
}
