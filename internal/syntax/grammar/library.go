package grammar

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

// open_grammar returns what the library's entry function does. On failure it sets *failure, which the thread's next call ends.
static const void *open_grammar(const char *path, const char *entry, const char **failure) {
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	const void *(*function)(void) = library ? dlsym(library, entry) : NULL;
	if (!function) {
		*failure = dlerror();
		return NULL;
	}
	return function();
}
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Parser returns the grammar's TSLanguage. A library is loaded for good, and
// a damaged one can crash the process, so only a worker calls this.
func (g *Grammar) Parser() (*sitter.Language, error) {
	if g.linked != nil {
		return sitter.NewLanguage(g.linked()), nil
	}
	path, entry := C.CString(g.Library), C.CString(g.Entry)
	defer C.free(unsafe.Pointer(path))
	defer C.free(unsafe.Pointer(entry))
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var failure *C.char
	pointer := C.open_grammar(path, entry, &failure) //nolint:gocritic // it misreads the check that cgo generates
	switch {
	case failure != nil:
		return nil, errors.New(C.GoString(failure))
	case pointer == nil:
		return nil, fmt.Errorf("%s: %s returns no grammar", g.Library, g.Entry)
	}
	parser := sitter.NewLanguage(pointer)
	if abi := parser.AbiVersion(); abi < sitter.MIN_COMPATIBLE_LANGUAGE_VERSION || abi > sitter.LANGUAGE_VERSION {
		return nil, fmt.Errorf("%s has tree-sitter's ABI %d, and only %d to %d can be loaded",
			g.Library, abi, sitter.MIN_COMPATIBLE_LANGUAGE_VERSION, sitter.LANGUAGE_VERSION)
	}
	return parser, nil
}
