// Install puts the grammars that ship with CodeNavi into a folder, and builds those that the cache lacks.
//
//	go run ./internal/grammarbuild/install [-partial] DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/codenavi/codenavi/internal/grammarbuild"
)

const consequence = `Until they are built, these languages have no call graph, and their symbols are found from lines alone.
Run make build again with a network, or name mirrors in NPM_CONFIG_REGISTRY and PIP_INDEX_URL.`

func main() {
	log.SetFlags(0)
	partial := flag.Bool("partial", false, "succeed even if some grammars cannot be built")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: install [-partial] DIR")
	}
	if err := install(flag.Arg(0), *partial); err != nil {
		log.Fatal(err)
	}
}

func install(dir string, partial bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	opts, err := grammarbuild.FromEnvironment()
	if err != nil {
		return err
	}
	built, missing := grammarbuild.Build(ctx, opts)
	if err := grammarbuild.Install(built, dir); err != nil || missing == nil {
		return err
	}
	missing = fmt.Errorf("some grammars could not be built:\n%w\n%s", missing, consequence)
	if partial && ctx.Err() == nil {
		log.Print("warning: ", missing)
		return nil
	}
	return missing
}
