//go:build full

package main

import (
	"bytes"
	"debug/elf"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// Slow, because a second architecture shares nothing with the build cache.
func TestBinariesAreStatic(t *testing.T) {
	for architecture, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		for command, content := range h.Must(compile(architecture)) {
			binary := h.Must(elf.NewFile(bytes.NewReader(content)))
			if binary.Machine != machine || binary.Section(".interp") != nil {
				t.Errorf("%s for %s is for %s, with the loader %v", command, architecture, binary.Machine,
					binary.Section(".interp"))
			}
		}
	}
}
