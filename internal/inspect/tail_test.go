package inspect

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"stoker.dev/stoker/internal/view"
)

func TestEachLineIsGivenOnceAcrossConnections(t *testing.T) {
	var got []string
	log := &tail{pod: &view.Pod{}, given: map[string]int{}, emit: func(_, line string) { got = append(got, line) }}
	at := func(nanos string) string { return "2026-01-01T12:00:00.00000000" + nanos + "Z " }
	// Two lines have one time, and some are out of order, the last too. The next connection starts at the whole second.
	first := at("1") + "a\n" + at("3") + "b\n" + at("2") + "c\n" + at("4") + "d\n"
	broken := errors.New("broken")
	if err := log.copy(bufio.NewReader(io.MultiReader(strings.NewReader(first+at("4")+"ha"), iotest.ErrReader(broken)))); !errors.Is(err, broken) {
		t.Errorf("a broken connection gives %v", err)
	}
	for range 2 {
		if err := log.copy(bufio.NewReader(strings.NewReader(first + at("4") + "half\n" + at("7") + "\n" + at("6") + "no end"))); err != nil {
			t.Error(err)
		}
	}
	if text := strings.Join(got, "|"); text != "a|b|c|d|half||no end" {
		t.Errorf("got %s", text)
	}
}
