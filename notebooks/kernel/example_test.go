package kernel_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/graphnb/graphnb/notebooks/kernel"
)

// This is what "graphnb run 01-quickstart --out results" does.
func Example() {
	ctx := context.Background()
	path, err := kernel.Find("01-quickstart")
	if err != nil {
		log.Fatal(err)
	}
	k, err := kernel.Setup(ctx, os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	if err := k.Run(ctx, path, kernel.RunOptions{Out: "results"}); err != nil {
		log.Fatal(err)
	}
}

func ExampleFind() {
	path, err := kernel.Find("quickstart")
	fmt.Println(filepath.Base(path), err)
	// Output: 01-quickstart.ipynb <nil>
}
