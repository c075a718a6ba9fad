// Command codenavictl searches and manages the codebases that codenavid serves.
package main

import (
	"os"

	"github.com/codenavi/codenavi/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
