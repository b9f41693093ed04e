// Package fieldpath builds the paths by which findings name fields, such as spec.sparkConf["spark.app.name"].
package fieldpath

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// Child returns the path of a key within the map at path. A key that is not an identifier goes in brackets.
func Child(path, key string) string {
	if identifier.MatchString(key) {
		return strings.TrimPrefix(path+"."+key, ".")
	}
	return path + "[" + Quote(key) + "]"
}

// Index returns the path of an item of the list at path.
func Index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

// Quote returns a key as a JSON string.
func Quote(key string) string {
	quoted, _ := json.Marshal(key) //nolint:errchkjson // A string always marshals.
	return string(quoted)
}
