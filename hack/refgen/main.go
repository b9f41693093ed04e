// Command refgen writes the references of the commands and of the APIs into docs/reference.
//
//	refgen REPOSITORY
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"stoker.dev/stoker/internal/cli"
)

func main() {
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(repository string) error {
	folder := filepath.Join(repository, "docs", "reference")
	err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, "commands.md"), []byte(commandPage(cli.Root())), 0o644))
	for _, api := range apis {
		err = errors.Join(err, api.read(repository))
	}
	for _, api := range apis {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, api.file), []byte(api.page()), 0o644))
	}
	return err
}
