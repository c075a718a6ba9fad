(module name: (_) @name body: (_)? @enter) @module
(class name: (_) @name body: (_)? @enter) @class
(singleton_class body: (_) @enter) @members

(program (method name: (_) @name [body: (_) "end"] @body) @function)
(method name: (_) @name [body: (_) "end"] @body) @method
(singleton_method object: [(constant) @owner (self) (identifier)] name: (_) @name [body: (_) "end"] @body) @method
; `private` alone leaves `def self.name` as it is.
(singleton_method) @public
(alias name: (_) @name) @method

(assignment left: [(constant) (scope_resolution)] @name) @constant
((call !receiver method: (identifier) @_attr arguments: (argument_list (simple_symbol) @name)) @field
 (#any-of? @_attr "attr_reader" "attr_writer" "attr_accessor"))

; `private` alone, and `private def name`.
(body_statement (identifier) @label (#any-of? @label "public" "protected" "private"))
(call method: (identifier) @prefix arguments: (argument_list . [(method) (singleton_method)]) @enter)

; Definitions under a condition, or in a block such as `included do`.
[(body_statement) (if) (unless) (then) (else) (elsif) (begin) (rescue) (if_modifier) (unless_modifier) (ERROR)] @enter
(call block: (do_block body: (_) @enter))
(assignment right: (call block: (do_block body: (_) @enter)))
