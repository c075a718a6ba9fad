package parse

// extern void ts_set_allocator(void *, void *, void *, void *);
import "C"

// useLibcAllocator undoes the binding's default, by which every malloc and free
// crosses into Go and back.
func useLibcAllocator() { C.ts_set_allocator(nil, nil, nil, nil) }
