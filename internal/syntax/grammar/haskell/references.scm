; Names. To name a function is to call it, applied or not. A single letter is a type's variable, unless it is applied.
(qualified module: (module (module_id) @m .) id: [(variable) (operator)] @n) = (call (member (local @m nothing) @n))
(qualified module: (module (module_id) @m .) id: (_) @n) = (member (local @m nothing) @n)
(apply function: (variable) @f) = (call (name @f))
((variable) @n (#match? @n "^[a-z][0-9']?$")) = nothing
((operator) @n (#any-of? @n "$" "." "<>" "++" "==" "/=" "<$>" "<*>" ">>=" ">>" "&&" "||" "+" "-")) = nothing
[(variable) (operator)] @n = (call (name @n))
[(name) (constructor)] @n = (global @n)
[(qualified) (name) (constructor)] @n -> (use @n)
[(header) (import) (field_name)] @n -> (skip @n)
[(signature [name: (_) names: (_)] @n) (function name: (_) @n) (bind name: (_) @n) (function . (infix operator: (_) @n))] -> (skip @n)

; Local names.
[(function) (bind !pattern) (lambda) (alternative) (let_in) (do) (list_comprehension)] -> hoisted-function
[(apply [function: (apply) argument: (_)] @p) (parens (_) @p) (tuple (_) @p) (list (_) @p) (as (_) @p) (strict (_) @p) (irrefutable (_) @p)
 (infix [left_operand: (_) right_operand: (_)] @p) (signature pattern: (_) @p) (view_pattern pattern: (_) @p) (record (field_pattern pattern: (_) @p))]
  <- (bind @p nothing)
[(patterns (_) @p) (bind pattern: (_) @p) (alternative pattern: (_) @p) (generator pattern: (_) @p) (pattern_guard pattern: (_) @p)
 (function . (infix [left_operand: (_) right_operand: (_)] @p)) (local_binds [(function name: (_) @p) (bind name: (_) @p)])] -> (bind @p nothing)

; Methods, fields and constructors are named without their types.
[(class_declarations (signature name: (_) @n)) (field name: (field_name) @n) (data_constructor constructor: (_ name: (_) @n)) (newtype_constructor name: (_) @n)]
  -> [(import @n (symbol @n nothing)) (export @n (symbol @n nothing))]
(instance name: (_) @class patterns: (type_patterns [(name) @t (parens type: (apply constructor: [(name) @t (apply constructor: (name) @t)]))] .))
  -> (conforms (type @t) (type @class))

; Modules. A qualifier is known by its last part.
[(import module: (module (module_id) @n .) @m !alias) (import module: (_) @m alias: (module (module_id) @n .))] -> (alias @n (record (module @m) (local @n nothing)))
([(import module: (_) @m !names) (import module: (_) @m "hiding") (import module: (_) @m names: (_ (import_name children: (_))))] @i
  (#not-match? @i "\\squalified\\s")) -> (import-all (module @m))
((import module: (_) @m names: (_ (import_name [variable: (_) @n type: (_) @n operator: (prefix_id (_) @n)]))) @i (#not-match? @i "\\s(qualified|hiding)\\b"))
  -> (import @n (member (module @m) @n))
(export [variable: (variable) @n type: (name) @n]) -> (export @n (global @n))
(module_export module: (_) @m) -> (export-all (module @m))
