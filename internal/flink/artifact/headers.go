package artifact

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"unicode"
)

// HostHeader is a header that the operator sends to one origin, as the administrator has configured.
type HostHeader struct {
	Origin Origin
	Name   string
	// Value may refer to a variable of the operator's environment as ${env:NAME}. That keeps a token out of the
	// operator's arguments.
	Value string
}

// HostHeaders holds all of the administrator's headers.
type HostHeaders []HostHeader

var (
	headerNamePattern = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
	variablePattern   = regexp.MustCompile(`\$\{env:(\w+)\}`)
)

// ParseHostHeader reads text such as https://repo.example.com=Authorization:Bearer TOKEN.
// Its error does not quote the text.
func ParseHostHeader(text string) (HostHeader, error) {
	address, header, _ := strings.Cut(text, "=")
	origin, err := ParseOrigin(strings.TrimSpace(address))
	if err != nil {
		return HostHeader{}, err
	}

	name, value, _ := strings.Cut(header, ":")
	parsed := HostHeader{Origin: origin, Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
	isValueValid := parsed.Value != "" && !strings.ContainsFunc(parsed.Value, unicode.IsControl)
	if !headerNamePattern.MatchString(parsed.Name) || !isValueValid {
		return HostHeader{}, errors.New("has no valid header after its host")
	}
	return parsed, nil
}

// addTo adds the headers for an origin to a request, with their variables expanded. An empty variable is an error.
func (h HostHeaders) addTo(request http.Header, origin Origin) (err error) {
	expand := func(reference string) string {
		name := variablePattern.FindStringSubmatch(reference)[1]
		// A Secret that was made from a file often ends in a newline.
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			err = fmt.Errorf("%s%s refers to the variable %s, which the operator does not have; "+
				"ask an administrator to add it to the chart value extraEnv", keyPrefix, KeyHostHeaders, name)
		}
		return value
	}

	for _, header := range h {
		if header.Origin == origin {
			request.Add(header.Name, variablePattern.ReplaceAllStringFunc(header.Value, expand))
		}
	}
	return err
}
