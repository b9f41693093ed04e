package statesearch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"stoker.dev/stoker/internal/flink/artifact"
)

// Snapshot is the directory of a complete checkpoint or savepoint. Flink writes the _metadata file last, so a snapshot
// is complete if it has that file.
type Snapshot struct {
	Name string
	// Completed is the modification time of the _metadata file.
	Completed time.Time
}

// Lister lists the snapshots in one type of storage.
type Lister interface {
	// List returns the complete snapshots in a directory whose names begin with the prefix. List fails unless it has
	// seen the whole directory.
	List(ctx context.Context, directory, prefix string) ([]Snapshot, error)
}

// Storage passes each listing to the Lister for the directory's scheme.
type Storage struct{ Files, S3 Lister }

// List implements Lister. For a scheme that has no Lister, the error gives the command that lists that store.
func (s Storage) List(ctx context.Context, directory, prefix string) ([]Snapshot, error) {
	parsed, isValid := parseLocation(directory)
	switch {
	case !isValid:
		return nil, errors.New("the directory is neither a URI with a scheme nor an absolute path")
	case parsed.scheme == fileScheme:
		return s.Files.List(ctx, directory, prefix)
	case artifact.IsS3(parsed.scheme):
		return s.S3.List(ctx, directory, prefix)
	}
	return nil, fmt.Errorf("the stoker command cannot list %s: storage; list it with `%s`",
		parsed.scheme, listingCommand(parsed, prefix))
}

// listingCommand returns the store's own command that shows which snapshots have a _metadata file.
func listingCommand(directory location, prefix string) string {
	pathPrefix := strings.TrimSuffix(directory.path, "/") + "/" + prefix
	uriPrefix := directory.scheme + "://" + directory.host + pathPrefix
	metadataGlob := ShellQuote(uriPrefix + "*/" + metadataFile)
	switch directory.scheme {
	case "gs":
		return "gcloud storage ls --long " + metadataGlob
	case "abfs", "abfss", "wasb", "wasbs":
		container, host, _ := strings.Cut(directory.host, "@")
		storageAccount, _, _ := strings.Cut(host, ".")
		return fmt.Sprintf("az storage blob list --account-name %s --container-name %s --prefix %s --output table",
			ShellQuote(storageAccount), ShellQuote(container), ShellQuote(strings.TrimPrefix(pathPrefix, "/")))
	case "oss":
		return "ossutil ls " + ShellQuote(uriPrefix)
	default:
		return "hadoop fs -ls " + metadataGlob
	}
}

// ShellQuote returns the text as one word of a POSIX shell command, for commands that are printed for the user to run.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
