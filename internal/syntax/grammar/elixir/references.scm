; Names. A variable never hides a function.
(alias) @n = (dotted @n)
((identifier) @n (#eq? @n "__MODULE__")) = own-type
(atom) = (foreign "")
(dot left: (_) @x right: (alias) @n) = (path @x @n)
(dot left: (_) @x right: (identifier) @n) = (member @x @n)
(alias) @n -> (use @n)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @n operator: "/")) -> (use (global @n))
(unary_operator operator: "@" operand: (call target: (identifier) @n)) -> (skip @n)
(unary_operator operator: "@" operand: (call target: (identifier) @a (arguments) @type) (#match? @a "^(spec|typep?|opaque|(macro)?callback)$")) -> (skip @type)

; Calls. A pipe gives one more argument, and a delegate calls what it stands for.
(binary_operator operator: "|>" right: [(identifier) @f (call target: (identifier) @f (arguments)? @args)]) = (call (global @f) nothing (each @args))
(binary_operator operator: "|>" right: (call target: (dot) @f (arguments)? @args)) = (call @f nothing (each @args))
(call target: (identifier) @def (arguments . (call target: (identifier) @f (arguments) @args) (keywords (pair key: (_) @to value: (_) @m)))
  (#eq? @def "defdelegate") (#match? @to "^to:")) = (call (member @m @f) (each @args))
(call target: (identifier) @f (#match? @f "^(def\\w*|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote|raise)$")) = nothing
(call target: (identifier) @f (arguments)? @args (do_block)) = (call (global @f) (each @args) nothing)
(call target: (identifier) @f (arguments) @args) = (call (global @f) (each @args))
[(call target: (dot) @f (arguments) @args) (call target: (dot left: (alias)) @f)] = (call @f (each @args))

; Functions, which their numbers of parameters tell apart.
(binary_operator operator: "\\\\") = (optional nothing)
(call target: (identifier) @def (arguments . [(identifier) @n (call target: (identifier) @n (arguments) @params)
  (binary_operator left: [(identifier) @n (call target: (identifier) @n (arguments) @params)] operator: "when")]) (#match? @def "^def(macro|guard)?p?$"))
  -> [(define @n (function nothing (each @params))) (skip @n)]

; Modules.
(call target: (identifier) @f (arguments . (alias) @m) (#any-of? @f "defmodule" "defprotocol")) -> (skip @m)
(call target: (identifier) @f (arguments . [(alias) @m @n (dot right: (alias) @n) @m] .) (#eq? @f "alias")) -> (import @n @m)
(call target: (identifier) @f (arguments . (_) @m (keywords (pair key: (_) @as value: (alias) @n))) (#any-of? @f "alias" "require") (#match? @as "^as:"))
  -> [(import @n @m) (skip @n)]
(call target: (identifier) @f (arguments . (dot left: (_) @outer right: (tuple (alias) @n))) (#eq? @f "alias")) -> (import @n (path @outer @n))
(call target: (identifier) @f (arguments . [(alias) (dot)] @m) (#any-of? @f "import" "use")) -> (import-all @m)
(unary_operator operator: "@" operand: (call target: (identifier) @a (arguments (alias) @m)) (#eq? @a "behaviour")) -> (implements @m)
