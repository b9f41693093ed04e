package bounds

import "fmt"

// MostDepth limits how many maps and lists lie within each other. The API server allows 10,000.
const MostDepth = 100

// TooDeep is the problem of a text beyond that.
var TooDeep = fmt.Sprintf("maps and lists are nested more than %d deep", MostDepth)

// Depth measures valid JSON.
func Depth(text []byte) (deepest int) {
	depth, isQuoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}
