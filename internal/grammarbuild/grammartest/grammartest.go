// Package grammartest gives tests the grammars that load at run time, built once for each user.
package grammartest

import (
	"context"
	"log"

	"github.com/codenavi/codenavi/internal/grammarbuild"
)

// The environment is read as the process starts, because tests point HOME and XDG_CACHE_HOME at folders of their own.
var options, errOptions = grammarbuild.FromEnvironment()

// Folder returns the folder of the built grammars, for syntax.UseGrammars in a TestMain.
// It ends the process if one cannot be built.
func Folder() string {
	if errOptions != nil {
		log.Fatal(errOptions)
	}
	dir, err := grammarbuild.Build(context.Background(), options)
	if err != nil {
		log.Fatalf("build the grammars:\n%v", err)
	}
	return dir
}
