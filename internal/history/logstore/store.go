// Package logstore copies the logs of containers to a directory or an object store, and reads them back.
//
// A log is a sequence of compressed chunks, each of which holds whole lines with the kubelet's timestamps. The record
// of the run says how many chunks a log has, so the store is never listed.
package logstore

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	"gocloud.dev/gcerrors"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/history"
)

const (
	// requestTimeout turns a store that hangs into one that fails.
	requestTimeout = 30 * time.Second
	// maxConcurrentWrites bounds the buffers that the clients of object stores allocate.
	maxConcurrentWrites = 8
)

// The codecs are created on first use, so that a server without a history needs no memory for them. Their options are
// constants, so creating the codecs cannot fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2))
		return encoder
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(16*maxLineBytes))
		return decoder
	})
)

// Store holds the logs of all runs.
type Store struct {
	bucket  *blob.Bucket
	writers chan struct{}
}

// Open returns the store in the directory at an absolute path, or at a URL such as s3://bucket/prefix?region=eu-west-1.
func Open(ctx context.Context, location string) (*Store, error) {
	bucket, err := openBucket(ctx, strings.TrimSpace(location))
	if err != nil {
		return nil, err
	}
	return &Store{bucket: bucket, writers: make(chan struct{}, maxConcurrentWrites)}, nil
}

func openBucket(ctx context.Context, location string) (*blob.Bucket, error) {
	if strings.HasPrefix(location, "/") {
		return fileblob.OpenBucket(location,
			&fileblob.Options{CreateDir: true, NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	}
	address, err := url.Parse(location)
	if err != nil || address.Host == "" || !slices.Contains([]string{"s3", "gs", "azblob"}, address.Scheme) {
		return nil, fmt.Errorf("%q is neither an absolute path nor a URL like s3://bucket, gs://bucket or azblob://container",
			location)
	}
	bucket, err := blob.OpenBucket(ctx, location)
	if prefix := strings.Trim(address.Path, "/"); err == nil && prefix != "" {
		bucket = blob.PrefixedBucket(bucket, prefix+"/")
	}
	return bucket, err
}

// Close releases the store's connections.
func (s *Store) Close() error { return s.bucket.Close() }

// chunkKey returns the key of a chunk. The first part spreads the files of a directory over 256 folders.
func chunkKey(run types.UID, log *history.Log, index int) string {
	name := url.QueryEscape(fmt.Sprintf("%s.%s.%06d.zst", run, log.ID(), index))
	return name[:2] + "/" + name
}

// writeChunk writes a whole chunk or nothing, and returns the size in the store.
func (s *Store) writeChunk(ctx context.Context, key string, text []byte) (int64, error) {
	s.writers <- struct{}{}
	defer func() { <-s.writers }()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	compressed := encoder().EncodeAll(text, nil)
	err := s.bucket.WriteAll(ctx, key, compressed, &blob.WriterOptions{ContentType: "application/zstd"})
	return int64(len(compressed)), err
}

// readChunk returns the text of a chunk. A chunk that someone has deleted or damaged reads as a gap.
func (s *Store) readChunk(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	compressed, err := s.bucket.ReadAll(ctx, key)
	if err != nil && gcerrors.Code(err) != gcerrors.NotFound {
		return nil, err
	}
	if text, _ := decoder().DecodeAll(compressed, nil); bytes.HasSuffix(text, []byte("\n")) {
		return text, nil
	}
	return gapLine(time.Time{}, "the log store has lost the object "+key), nil
}

// Query selects lines of a log.
type Query struct {
	// Tail, unless it is negative, selects that many of the last lines.
	Tail int64
	// Since, unless it is zero, leaves out older lines.
	Since time.Time
}

// Read writes the selected lines of a log, without their timestamps.
func (s *Store) Read(ctx context.Context, run types.UID, log *history.Log, query Query, out io.Writer) error {
	first, skippedLines, err := s.findTail(ctx, run, log, query.Tail)
	if err != nil {
		return err
	}
	var selected []byte
	for index := first; index < log.Chunks; index++ {
		text, err := s.readChunk(ctx, chunkKey(run, log, index))
		if err != nil {
			return err
		}
		selected = selected[:0]
		for line := range bytes.Lines(text) {
			if skippedLines--; skippedLines < 0 && !isOlder(line, query.Since) {
				_, text, _ := bytes.Cut(line, []byte(" "))
				selected = append(selected, text...)
			}
		}
		if _, err := out.Write(selected); err != nil {
			return err
		}
	}
	return nil
}

// isOlder reports whether a line was written before a time. The line about a lost chunk has no time.
func isOlder(line []byte, since time.Time) bool {
	if since.IsZero() {
		return false
	}
	timestamp, _ := parseTimestamp(line)
	return !timestamp.IsZero() && timestamp.Before(since)
}

// findTail returns the chunk in which the last lines begin, and the number of lines before them in that chunk.
func (s *Store) findTail(
	ctx context.Context, run types.UID, log *history.Log, tail int64,
) (chunk int, skippedLines int64, err error) {
	if tail < 0 {
		return 0, 0, nil
	}
	for chunk = log.Chunks; chunk > 0 && tail > 0; {
		chunk--
		text, err := s.readChunk(ctx, chunkKey(run, log, chunk))
		if err != nil {
			return 0, 0, err
		}
		tail -= int64(bytes.Count(text, []byte("\n")))
	}
	return chunk, max(-tail, 0), nil
}

// Delete deletes a log, with any chunks that were written after its record was last saved.
func (s *Store) Delete(ctx context.Context, run types.UID, log *history.Log) error {
	for index := 0; ; index++ {
		requestCtx, cancel := context.WithTimeout(ctx, requestTimeout)
		err := s.bucket.Delete(requestCtx, chunkKey(run, log, index))
		cancel()
		switch isMissing := gcerrors.Code(err) == gcerrors.NotFound; {
		case isMissing && index >= log.Chunks:
			return nil
		case err != nil && !isMissing:
			return err
		}
	}
}
