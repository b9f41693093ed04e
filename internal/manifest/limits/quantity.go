package limits

import (
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// hugeQuantity matches an exponent of five or more digits, or a number of a hundred or more. Kubernetes computes every
// digit of a quantity such as 1e-999999999, both to parse it and to compare it.
var hugeQuantity = regexp.MustCompile(`[eE][+-]?\d{5,}|\d{100,}`)

// InvalidateHugeQuantities appends letters to everything in a text that looks like a huge quantity, so that parsing it
// fails at once. It returns the same slice if there is nothing to change. JSON strings stay valid, and so does base64,
// so the result fails to decode only where such a value is in a quantity field.
func InvalidateHugeQuantities(text []byte) []byte {
	if !hugeQuantity.Match(text) {
		return text
	}
	return hugeQuantity.ReplaceAll(text, []byte("${0}AAAA"))
}

// ParseQuantity parses a quantity from a manifest. Unlike resource.ParseQuantity, it rejects a huge quantity at once.
func ParseQuantity(text string) (resource.Quantity, error) {
	safeText := string(InvalidateHugeQuantities([]byte(text)))
	return resource.ParseQuantity(safeText) //nolint:forbidigo // This is the guarded call.
}
