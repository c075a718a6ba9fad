package outline

// Declared returns, for each chunk, the symbols whose names are written in it.
func (o *Outline) Declared() [][]int32 {
	declared := make([][]int32, len(o.Chunks))
	for i := range o.Symbols {
		if chunk := o.ChunkAt(o.Symbols[i].NameStart); chunk < len(o.Chunks) {
			declared[chunk] = append(declared[chunk], int32(i))
		}
	}
	return declared
}
