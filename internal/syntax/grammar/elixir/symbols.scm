((call target: (identifier) @_def (arguments . (_) @name)
   (do_block . (unary_operator operand: (call target: (identifier) @_doc (arguments . [(string) (sigil)]))) @doc) @body) @module
 (#any-of? @_def "defmodule" "defprotocol") (#eq? @_doc "moduledoc"))
((call target: (identifier) @_def (arguments . [(alias) (dot) (atom)] @name) (do_block) @body) @module
 (#any-of? @_def "defmodule" "defprotocol"))
; The module of an implementation is named for its protocol, and then its type.
((call target: (identifier) @_def (arguments . (_) @owner . (keywords . (pair value: (_) @name))) (do_block) @body) @module (#eq? @_def "defimpl"))
((call target: (identifier) @_def (arguments . (_) @name .) (do_block) @body) @module (#eq? @_def "defimpl"))

((call target: (identifier) @_def
   (arguments . [
     (identifier) @name
     (call target: (identifier) @name (arguments) @arity)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @arity)] operator: "when")
   ] @signature)) @function @clause
 (#any-of? @_def "def" "defp" "defdelegate"))
((call target: (identifier) @_def
   (arguments . [
     (identifier) @name
     (call target: (identifier) @name (arguments) @arity)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @arity)] operator: "when")
   ] @signature)) @macro @clause
 (#any-of? @_def "defmacro" "defmacrop" "defguard" "defguardp"))
((call target: (identifier) @_def (arguments . (binary_operator operator: _ @name) @signature)) @function @clause
 (#any-of? @_def "def" "defp" "defmacro" "defmacrop") (#not-eq? @name "when"))

((unary_operator operand: (call target: (identifier) @_attribute
   (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))) @type_alias
 (#any-of? @_attribute "type" "typep" "opaque"))
((unary_operator operand: (call target: (identifier) @_attribute
   (arguments (binary_operator left: [(call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])))) @function
 (#any-of? @_attribute "callback" "macrocallback"))
((call target: (identifier) @_def
   (arguments [(list [(atom) @name @field (keywords (pair key: (_) @name) @field)]) (keywords (pair key: (_) @name) @field)]))
 (#any-of? @_def "defstruct" "defexception"))

((unary_operator operand: (call target: (identifier) @_attribute (arguments . [(string) (sigil)]))) @doc (#any-of? @_attribute "doc" "typedoc"))
((unary_operator operand: (call target: (identifier) @_attribute (arguments . [(keywords) (boolean)]))) @prefix (#eq? @_attribute "doc"))
((unary_operator operand: (call target: (identifier) @_attribute)) @prefix (#any-of? @_attribute "spec" "impl" "deprecated"))

; A definition may stand under a condition, in a loop or in a quote.
(call (do_block) @enter)
[(else_block) (ERROR)] @enter
