; What JavaScript and TypeScript share.

; Names and members.
[(identifier) (shorthand_property_identifier)] @n = (name @n)
(this) = (name "this")
(super) = super
(member_expression object: (member_expression object: (_) @t property: (_) @p) property: (_) @n (#eq? @p "prototype")) = (member (instance @t) @n)
(member_expression object: (_) @x property: (_) @n) = (member @x @n)
(subscript_expression object: (_) @x index: (string (string_fragment) @n)) = (member @x @n)
[(identifier) (shorthand_property_identifier) (member_expression)] @n -> (use @n)

; Calls. f.call(x) is a call of f.
(call_expression function: (identifier) @f arguments: (arguments . (string) @m) (#eq? @f "require")) = (module @m)
(call_expression function: (import) arguments: (arguments . (string) @m)) = (module @m)
(call_expression function: (member_expression object: [(identifier) (member_expression)] @f property: (_) @p) (#eq? @p "bind")) = @f
(call_expression function: (_) @f arguments: (arguments) @args) = (call @f (each @args))
(call_expression function: (_) @f) = (call @f)
(new_expression constructor: (_) @t arguments: (_)? @args) = (call (instance @t) (each @args))
(decorator [(identifier) (member_expression)] @f) = (call @f)

; Other expressions.
[(parenthesized_expression . (_) @x) (await_expression (_) @x) (assignment_expression right: (_) @x) (sequence_expression (_) @x .)] = @x
(ternary_expression consequence: (_) @x alternative: (_) @y) = (union @x @y)
[(binary_expression left: (_) @x operator: ["||" "??"] right: (_) @y) (augmented_assignment_expression left: (_) @y right: (_) @x)] = (or @x @y)
(binary_expression operator: "&&" right: (_) @x) = @x
(subscript_expression object: (_) @x) = (last @x)
[(string) (template_string) (number) (regex) (true) (false) (binary_expression)] = (foreign "")
(array . (spread_element (_) @x)) = (foreign "Array" (first @x))
(array . (_)? @x) = (foreign "Array" @x)
(object) @o = (record (each @o))
(pair key: [(property_identifier) (string)] @n value: (_) @x) = (entry @n (symbol @n @x))
(spread_element (_) @x) = @x
(method_definition name: (_) @n) = (entry @n (symbol @n nothing))
(class name: (_) @n) = (symbol @n nothing)

; Functions.
(arrow_function body: (statement_block)) @f = (function (returned @f))
(arrow_function body: (_) @x) = (function @x)
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration)] @f = (function (returned @f))
[(function_declaration name: (_) @n) (generator_function_declaration name: (_) @n)] @f -> (bind @n @f)
(method_definition "get" name: (_) @n) @f -> (define @n (returned @f))
(method_definition name: (_) @n) @f -> (define @n (function (returned @f)))
[(arrow_function) (function_declaration) (function_expression) (generator_function) (generator_function_declaration) (method_definition)] -> hoisted-function
(function_expression name: (_) @n) @f -> (bind @n @f)
(return_statement (_) @x) -> (return @x)
(arrow_function parameter: (_) @p) @f -> (bind @p (parameter (expected @f) 0))
(call_expression function: (_) @f arguments: (arguments [(arrow_function) (function_expression) (object)] @arg)) -> (expect @arg (parameter @f @arg))
(new_expression constructor: (_) @t arguments: (arguments [(arrow_function) (function_expression) (object)] @arg)) -> (expect @arg (parameter @t @arg))
(object (pair key: (property_identifier) @n value: [(arrow_function) (function_expression) (object)] @x)) @o -> (expect @x (member (expected @o) @n))
(object (method_definition name: (_) @n) @f) @o -> (expect @f (member (expected @o) @n))

; What this is.
(class_body) -> [scope (bind "this" self)]
(object (method_definition) @f) @o -> (narrow "this" @f (or (expected @o) @o))
(function_declaration) -> (bind "this" nothing)
(function_expression) -> (bind "this" self)

; Classes.
(class_declaration name: (_) @n) -> (bind @n nothing)

; Variables.
[(object_pattern (shorthand_property_identifier_pattern) @n) (object_pattern (object_assignment_pattern left: (shorthand_property_identifier_pattern) @n))]
  <- (alias @n (member it @n))
(object_pattern (pair_pattern key: (_) @k value: (_) @p)) <- (alias @p (member it @k))
(object_pattern (rest_pattern (_) @p)) <- (bind @p it)
(array_pattern (_) @p) <- (bind @p (item it @p))
(rest_pattern (_) @p) <- (bind @p (foreign "Array" it))
(assignment_pattern left: (_) @p right: (_) @x) <- (bind @p (or it @x))
[(statement_block) (for_statement) (for_in_statement) (switch_body) (catch_clause)] -> hoisted-scope
(for_in_statement kind: _ left: (_) @p operator: "of" right: (_) @x) -> (bind @p (first @x))
[(for_in_statement kind: _ left: (_) @p operator: "in") (catch_clause parameter: (_) @p)] -> (bind @p nothing)
(assignment_expression left: (identifier) @n right: (_) @x) -> (assign @n @x)
(assignment_expression left: (member_expression object: (this) property: (_) @n) right: (_) @x) -> (field @n @x)
[(assignment_expression left: (member_expression property: (_) @n) right: [(arrow_function) (function_expression)] @f)
 (pair key: (_) @n value: [(arrow_function) (function_expression)] @f)] -> (define @n @f)
(if_statement condition: (parenthesized_expression [
  (binary_expression left: (identifier) @n operator: "instanceof" right: (_) @t)
  (binary_expression left: (binary_expression left: (identifier) @n operator: "instanceof" right: (_) @t) operator: "&&")]) consequence: (_) @body)
  -> (narrow @n @body (instance @t))

; Modules. An import-package only marks a file as a module, whose names other scripts do not see.
(variable_declarator name: (identifier) @n value: [(call_expression function: (_) @f) (member_expression object: (call_expression function: (_) @f))] @x
  (#eq? @f "require")) -> (alias @n @x)
(import_statement source: (_) @m) -> (import-package (module @m))
(call_expression function: (identifier) @f arguments: (arguments . (string) @m) (#eq? @f "require")) -> (import-package (module @m))
(import_statement (import_clause (identifier) @n) source: (_) @m) -> (alias @n (member (module @m) "default"))
(import_statement (import_clause (namespace_import (identifier) @n)) source: (_) @m) -> (alias @n (module @m))
(import_statement (import_clause (named_imports [(import_specifier name: (_) @name @n !alias) (import_specifier name: (_) @name alias: (_) @n)])) source: (_) @m)
  -> [(alias @n (member (module @m) @name)) (skip @name)]
(export_statement declaration: (_)) -> (import-package nothing)
(export_statement (export_clause [(export_specifier name: (_) @name @n !alias) (export_specifier name: (_) @name alias: (_) @n)]) !source)
  -> [(export @n (name @name)) (skip @name) (skip @n)]
(export_statement (export_clause [(export_specifier name: (_) @name @n !alias) (export_specifier name: (_) @name alias: (_) @n)]) source: (_) @m)
  -> [(export @n (member (module @m) @name)) (skip @name) (skip @n)]
(export_statement "*" source: (_) @m) -> (export-all (module @m))
(export_statement (namespace_export (identifier) @n) source: (_) @m) -> [(export @n (module @m)) (skip @n)]
(export_statement "default" declaration: (_ name: (_) @n)) -> (export "default" (symbol @n nothing))
(export_statement "default" @n value: (_) @x) -> [(define @n @x) (export "default" (symbol @n @x))]
(assignment_expression left: (member_expression) @l right: [(function_expression name: (_) @n) (class name: (_) @n)] (#eq? @l "module.exports"))
  -> (export "default" (symbol @n nothing))
(assignment_expression left: (member_expression) @l right: (_) @x (#eq? @l "module.exports")) -> [(export "default" @x) (export-all @x)]
(assignment_expression left: (member_expression object: (_) @o property: (_) @n) right: (_) @x (#any-of? @o "exports" "module.exports"))
  -> (export @n (symbol @n @x))
