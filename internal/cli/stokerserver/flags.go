package stokerserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"stoker.dev/stoker/internal/cli/operator"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/collector"
	"stoker.dev/stoker/internal/history/server"
	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/status/timers"
)

// databaseVariable is no flag, because the URL holds a password.
const databaseVariable = "STOKER_DATABASE_URL"

// serverFlags are the flags of `stoker server start`.
type serverFlags struct {
	operator.CommonFlags
	collector  collector.Options
	handler    server.Server
	console    consoleFlags
	hasHistory bool

	address, metricsAddress              string
	dataDirectory, logStore              string
	keepSucceeded, keepFailed, keepUsage string
	maxSize, maxLogSize                  string
	links, sparkHistoryServer            string
}

func (f *serverFlags) add(flags *pflag.FlagSet) {
	f.Add(flags)
	f.console.add(flags)
	flags.BoolVar(&f.hasHistory, "history", true, "record the runs, and serve the history's API")
	flags.StringVar(&f.address, "bind-address", ":8443", "where to listen for the API server's requests")
	flags.StringVar(&f.metricsAddress, "metrics-bind-address", ":8080", "where to serve the metrics; 0 for nowhere")

	flags.StringVar(&f.dataDirectory, "data-dir", "/var/lib/stoker", "the directory for the SQLite database and the logs")
	flags.StringVar(&f.logStore, "log-store", "",
		"an object store for the logs, as s3://bucket/prefix, gs://bucket/prefix or azblob://container/prefix")
	flags.StringVar(&f.keepSucceeded, "keep-succeeded", "30d", "how long a run that has succeeded is kept after its end")
	flags.StringVar(&f.keepFailed, "keep-failed", "90d", "how long any other run is kept after its end")
	flags.StringVar(&f.keepUsage, "keep-usage", "400d", "how long the usage of a day is kept")
	flags.StringVar(&f.maxSize, "max-size", "15Gi", "the size of all records and logs beyond which the oldest are deleted")
	flags.StringVar(&f.maxLogSize, "max-log-size", "256Mi",
		"how much of the start of a log is kept; of a longer log, the last lines are kept as well")

	prices := &f.handler.Prices
	flags.Float64Var(&prices.CoreHour, "price-core-hour", 0, "the price of one requested core for an hour")
	flags.Float64Var(&prices.GiBHour, "price-gib-hour", 0, "the price of one requested GiB of memory for an hour")
	flags.StringVar(&prices.Currency, "currency", "USD", "the currency of the prices")
	flags.StringVar(&f.links, "links", "[]", "templates for links from a run to other systems, as `JSON`")
	flags.StringVar(&f.sparkHistoryServer, "spark-history-server", "",
		"the URL of the Spark history server that reads the operator's --event-log-dir")
}

func (f *serverFlags) databaseLocation() string {
	return cmp.Or(strings.TrimSpace(os.Getenv(databaseVariable)), filepath.Join(f.dataDirectory, "history.db"))
}

func (f *serverFlags) logLocation() string {
	return cmp.Or(f.logStore, filepath.Join(f.dataDirectory, "logs"))
}

// resolve validates the flags, and completes the collector's options and the handler from them.
func (f *serverFlags) resolve() error {
	if !f.hasHistory && !f.HasConsole {
		return errors.New("--history=false: the server would do nothing; add --console")
	}
	options := &f.collector
	served, scope, err := f.Resolve()
	if f.HasConsole {
		err = errors.Join(err, f.console.resolve())
	}
	options.Kinds = served
	options.Namespaces, options.NamespaceSelector = scope.Namespaces, scope.NamespaceSelector
	options.JobSelector = scope.JobSelector

	retention := &options.Retention
	return errors.Join(err,
		parseKeepTime("--keep-succeeded", f.keepSucceeded, &retention.Succeeded),
		parseKeepTime("--keep-failed", f.keepFailed, &retention.Failed),
		parseKeepTime("--keep-usage", f.keepUsage, &retention.Usage),
		parseSize("--max-size", f.maxSize, &retention.MaxBytes),
		parseSize("--max-log-size", f.maxLogSize, &options.MaxLogBytes),
		f.checkPrices(),
		f.resolveAddresses(),
	)
}

func parseKeepTime(flag, text string, duration *time.Duration) (err error) {
	if text == "never" {
		return fmt.Errorf(`%s: "never" could mean never keep or never delete; write a time such as 3650d`, flag)
	}
	if *duration, err = timers.ParseRetention(text); err != nil {
		return fmt.Errorf("%s: %w; write it like 30d or 12h", flag, err)
	}
	return nil
}

func parseSize(flag, text string, bytes *int64) error {
	const minBytes = 1 << 20
	size, err := limits.ParseQuantity(text)
	if *bytes = size.Value(); err != nil || *bytes < minBytes {
		return fmt.Errorf("%s: %q is not a size of at least 1Mi; write it like 256Mi or 15Gi", flag, text)
	}
	return nil
}

func (f *serverFlags) checkPrices() error {
	for _, price := range []float64{f.handler.Prices.CoreHour, f.handler.Prices.GiBHour} {
		if price < 0 || math.IsNaN(price) || math.IsInf(price, 0) {
			return fmt.Errorf("--price-core-hour and --price-gib-hour: %v is not a price; write it like 0.04", price)
		}
	}
	return nil
}

func (f *serverFlags) resolveAddresses() (err error) {
	if json.Unmarshal([]byte(f.links), &f.handler.LinkTemplates) != nil {
		return errors.New(`--links: write it like [{"name": "Logs", "url": "https://logs.example.com/?job={job}"}]`)
	}
	for i, link := range new(history.Run).ExpandLinks(f.handler.LinkTemplates, time.Time{}) {
		if link.Name == "" || !isWebAddress(link.URL) {
			return fmt.Errorf("--links: the link %d needs a name, and a url that starts with https:// or http://", i+1)
		}
	}
	if f.sparkHistoryServer == "" {
		return nil
	}
	if f.handler.SparkHistoryServer, err = url.Parse(f.sparkHistoryServer); !isWebAddress(f.sparkHistoryServer) {
		err = errors.New("write it like http://127.0.0.1:18080")
	}
	if err != nil {
		return fmt.Errorf("--spark-history-server: %w", err)
	}
	return nil
}

func isWebAddress(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}
