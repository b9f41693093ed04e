package supportbundle

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/cli/redact"
)

// archiveRoot is the folder that holds all files of an archive.
const archiveRoot = "stoker-report"

// bundle holds unredacted files. They are redacted only when the archive is written, so that a value found in any
// object is removed from every file.
type bundle struct {
	redactor redact.Redactor
	files    []bundleFile
	// gaps describes what could not be collected.
	gaps []string
}

// bundleFile has either a text or an object.
type bundleFile struct {
	name   string
	text   string
	object json.RawMessage
}

func (b *bundle) addText(name, text string) {
	b.files = append(b.files, bundleFile{name: name, text: text})
}

// addObject adds a value as a YAML file, unless the value is nil.
func addObject[T any](b *bundle, name string, value T) {
	object, err := json.Marshal(value)
	if err != nil {
		b.recordGap(name, err)
		return
	}
	if string(object) == "null" {
		return
	}
	// The result is not needed yet. The call makes the redactor remember the object's confidential values.
	b.redactor.Object(object)
	b.files = append(b.files, bundleFile{name: name, object: object})
}

// recordGap records that something could not be collected, unless err is nil.
func (b *bundle) recordGap(what string, err error) {
	if err != nil {
		b.gaps = append(b.gaps, fmt.Sprintf("%s: %v", what, err))
	}
}

// writeArchive redacts the files and writes them as a gzipped tar archive. It returns the names of the files.
func (b *bundle) writeArchive(out io.Writer) ([]string, error) {
	if len(b.gaps) > 0 {
		b.addText("gaps.txt", strings.Join(b.gaps, "\n")+"\n")
	}

	compressor := gzip.NewWriter(out)
	archive := tar.NewWriter(compressor)
	var names []string
	for _, file := range b.files {
		content, err := b.redactedContent(file)
		if err != nil {
			return nil, err
		}
		header := &tar.Header{
			Name:    path.Join(archiveRoot, file.name),
			Mode:    0o644,
			Size:    int64(len(content)),
			ModTime: time.Now(),
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
		names = append(names, file.name)
	}
	return names, errors.Join(archive.Close(), compressor.Close())
}

func (b *bundle) redactedContent(file bundleFile) ([]byte, error) {
	if file.object != nil {
		return yaml.JSONToYAML(b.redactor.Object(file.object))
	}
	return []byte(b.redactor.Text(file.text)), nil
}
