package facts

import "strings"

// An Expr is an expression, by its number in a File. Equal expressions of a file have one number.
type Expr uint32

// Nothing is the expression of which nothing is known.
const Nothing Expr = 0

// An Op is the form of an expression. The values are stored.
type Op uint8

// The forms. Each has a name, a number or neither, and operands, which are listed in brackets.
const (
	Unknown Op = iota

	Name    // a name that no block around it binds [the Symbol whose members are in scope, a value whose members come first]
	Member  // [what it is a member of]
	Module  // what an import's text names [the Symbol of the module that the import is in, if any]
	Foreign // a value of a type that is built in, such as a list [its type arguments]
	Named   // an entry of a Record [its value]

	Symbol        // one of the file's symbols
	Result        // one of the results of a call, or the only one [the call]
	Item          // one of the values that a tuple or a list unpacks to [the tuple or list]
	Parameter     // what a function passes or takes at a position [the function]
	TypeParameter // one of a Symbol's, or of Self's [the Symbol or Self, its bound]

	Call     // [the callee, the arguments if the language needs them]
	Instance // a value of a type [the type, its arguments]
	First    // a container's first type argument: what iterating over it gives [the container]
	Last     // its last one: what indexing it gives [the container]
	Held     // a value in a variable, so that calling it is no call of a symbol [the value]
	Function // [its result, its parameters]
	Optional // a parameter with a default [its type]
	Rest     // a parameter that takes all further arguments [the type of each]
	Either   // the first of some values that is known [the values]
	Union    // any of some values [the values]
	Record   // a value with members but no named type [a Named for each, and other values whose members it has]
	Self     // the instance that a method is called on [the Symbol of the method or its type]
	OwnType  // the type of that instance [likewise]
	Super    // that instance, as one of its bases [likewise]
	ops
)

// Tuple is the name of the Foreign whose arguments are its items.
const Tuple = "tuple"

// LastPosition is the number of a Parameter that is a function's last, which a trailing block is passed for.
const LastPosition = 1 << 16

// DefaultName is the member that a module stands for when it is called.
const DefaultName = "default"

func (op Op) hasName() bool   { return Name <= op && op <= Named }
func (op Op) hasNumber() bool { return Symbol <= op && op <= TypeParameter }

type expr struct {
	op         Op
	n          uint32 // its number, or that of its name
	first, end uint32 // its operands
}

// Exprs returns a number above that of every expression.
func (f *File) Exprs() int { return len(f.exprs) }

// Op returns an expression's form.
func (f *File) Op(e Expr) Op {
	if e == Nothing {
		return Unknown
	}
	return f.exprs[e].op
}

// Name returns the name of an expression that has one.
func (f *File) Name(e Expr) string { return f.names[f.exprs[e].n] }

// Number returns the number of an expression that has one.
func (f *File) Number(e Expr) int { return int(f.exprs[e].n) }

// Operands returns the operands of an expression other than Nothing, which must not be modified.
func (f *File) Operands(e Expr) []Expr { return f.operands[f.exprs[e].first:f.exprs[e].end] }

// Operand returns one of an expression's operands, or Nothing if it has fewer.
func (f *File) Operand(e Expr, i int) Expr {
	if operands := f.Operands(e); i < len(operands) {
		return operands[i]
	}
	return Nothing
}

// Subject returns what a Call or an Instance is of, and any other expression as it is.
func (f *File) Subject(e Expr) Expr {
	if f.Op(e) == Call {
		e = f.Operand(e, 0)
	}
	if f.Op(e) == Instance {
		e = f.Operand(e, 0)
	}
	return e
}

// Mention returns the name by which an expression could refer to a symbol of another file, or "".
func (f *File) Mention(e Expr) string {
	switch e = f.Subject(e); f.Op(e) {
	case Name, Member:
		name := f.Name(e) // which in a shell script may have parts
		if i := strings.LastIndexAny(name, `.:\`); 0 < i && i < len(name)-1 {
			return name[i+1:]
		}
		return name
	case Module:
		return DefaultName
	default:
		return ""
	}
}

// Refers reports whether an expression, or what it calls or is an instance of, has a form that can stand for a symbol.
func (f *File) Refers(e Expr) bool {
	op := f.Op(f.Subject(e))
	return op == Name || op == Member || op == Module || op == Symbol || op == OwnType || op == Super
}
