package imageoptimize

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// newImage lays out an optimized image in a folder. Its real java prints its arguments and its first two directories.
func newImage(t *testing.T) (root string) {
	if runtime.GOOS != "linux" {
		t.Skip("the script needs /proc")
	}
	root = h.Must(filepath.EvalSymlinks(t.TempDir()))
	script := strings.Replace(string(h.Must(scripts.ReadFile("scripts/java"))), "home=/opt/stoker", "home=ROOT", 1)
	for name, content := range map[string]string{
		"java":      script,
		"real":      "#!/bin/bash\nprintf '%s|' \"$@\" $(readlink /proc/$$/fd/20{0,1})",
		"java-path": "ROOT/real\n",
		"archives/a.Main/class-path": "ROOT/jars/*\nROOT/jars/a.jar:ROOT/jars/b.jar:ROOT/jars/.*.[jJ][aA][rR]:\n" +
			"ROOT/jars/b.jar:ROOT/jars/a.jar\norg/ scala/\n",
		"archives/a.Main/options": "-Dfast\n",
		"jars/a.jar":              "", "jars/b.jar": "", "own.jar": "", "empty/.keep": "", "work/.keep": "",
		"my conf/core-site.xml": "", "classes/org/Patched.class": "",
	} {
		file := filepath.Join(root, name)
		h.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
		h.Check(t, os.WriteFile(file, []byte(strings.ReplaceAll(content, "ROOT", root)), 0o700))
	}
	return root
}

// runJava takes and returns arguments that are separated by bars.
func runJava(t *testing.T, root, arguments string) string {
	command := exec.CommandContext(t.Context(), "bash",
		strings.Split(root+"/java|"+strings.ReplaceAll(arguments, "ROOT", root), "|")...)
	command.Dir = root + "/work"
	return strings.TrimSuffix(strings.ReplaceAll(string(h.Must(command.CombinedOutput())), root, "ROOT"), "|")
}

func TestJavaUsesTheArchiveAndKeepsThePrecedence(t *testing.T) {
	root := newImage(t)
	const (
		options = "-XX:SharedArchiveFile=ROOT/archives/a.Main/classes.jsa|-Xlog:cds=off|-Dfast|"
		jars    = "ROOT/directories.jar:ROOT/jars/b.jar:ROOT/jars/a.jar"
	)
	for arguments, want := range map[string]string{
		"-cp|ROOT/jars/*|a.Main|-cp|$(x) *": "-cp|" + jars + "|a.Main|-cp|$(x) *|ROOT/empty|ROOT/empty",
		"--add-opens|a/b=c|-classpath|ROOT/my conf/:absent/*::ROOT/jars/*:ROOT/own.jar:|-Xmx1g|a.Main": "--add-opens|a/b=c|" +
			"-classpath|" + jars + ":ROOT/own.jar:|-Xmx1g|a.Main|ROOT/my|conf|ROOT/work",
	} {
		h.Expect(t, arguments, runJava(t, root, arguments), options+want)
	}
}

func TestJavaChangesNothingUnlessTheArchiveFits(t *testing.T) {
	root := newImage(t)
	for _, arguments := range []string{
		"-version",
		"-cp|ROOT/jars/*|b.Other|a.Main",
		"-cp|ROOT/own.jar:ROOT/jars/*|a.Main",
		"-cp|ROOT/classes:ROOT/jars/*|a.Main",
		"-cp|:::::::ROOT/jars/*|a.Main",
		"-Xshare:off|-cp|ROOT/jars/*|a.Main",
		"-cp|ROOT/jars/*|-jar|a.Main",
	} {
		h.Expect(t, "the arguments", runJava(t, root, arguments), arguments)
	}

	h.Check(t, os.Rename(root+"/jars/b.jar", root+"/jars/c.jar"))
	h.Expect(t, "with another jar", runJava(t, root, "-cp|ROOT/jars/*|a.Main"), "-cp|ROOT/jars/*|a.Main")
}
