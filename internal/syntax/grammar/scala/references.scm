; Names and members.
((identifier) @n (#eq? @n "this")) = (local "this" self)
((identifier) @n (#eq? @n "super")) = super
(identifier) @n = (name @n)
(wildcard) = (local "_" nothing)
[(field_expression value: (_) @x field: (_) @n) (stable_identifier . (_) @x (_) @n .)] = (member @x @n)
(generic_function function: (_) @f) = @f
[(identifier) (field_expression) (type_identifier) (stable_type_identifier)] @n -> (use @n)
[(import_declaration) @n (package_identifier) @n (arguments (assignment_expression left: (identifier) @n))] -> (skip @n)

; Calls. Only the first list of arguments counts.
(call_expression function: (call_expression) @f) = @f
(call_expression function: (identifier) @f arguments: (arguments) @args (#eq? @f "this")) = (call own-type (each @args))
(call_expression function: (_) @f arguments: (arguments) @args) = (call @f (each @args))
(call_expression function: (_) @f arguments: (_) @block) = (call @f @block)
(infix_expression left: (_) @x operator: (identifier) @n right: (_) @y) = (call (member @x @n) @y)
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @t arguments: (_)? @args) = (call @t (each @args))

; Other expressions.
[(parenthesized_expression (_) @x) (block (_) @x .) (indented_block (_) @x .) (assignment_expression right: (_) @x) (ascription_expression (_) @x .)] = @x
(if_expression consequence: (_) @x alternative: (_) @y) = (or @x @y)
(tuple_expression) @items = (foreign "tuple" (each @items))
[(string) (interpolated_string_expression)] = (foreign "String")
(integer_literal) = (foreign "Int")
(floating_point_literal) = (foreign "Double")
(boolean_literal) = (foreign "Boolean")
(null_literal) = (foreign "null")
(lambda_expression (_) @x .) = (function @x (rest nothing))
(case_block) = (function nothing (rest nothing))

; Types.
(type_identifier) @n = (instance (name @n))
(stable_type_identifier . (_) @x (type_identifier) @n) = (instance (member @x @n))
(generic_type type: (_) @t type_arguments: (_) @args) = (instance @t (each @args))
[(lazy_parameter_type type: (_) @t) (annotated_type . (_) @t) (upper_bound type: (_) @t) (tuple_type . (_) @t .)] = @t
(repeated_parameter_type type: (_) @t) = (foreign "Seq" @t)
(compound_type) @types = (record (each @types))
(tuple_type) @items = (foreign "tuple" (each @items))
(function_type parameter_types: (_) @params return_type: (_) @t) = (function @t (each @params))
[(type_parameters name: (identifier) @n @p . bound: (upper_bound)? @limit)
 (type_parameters [(covariant_type_parameter name: (identifier) @n) (contravariant_type_parameter name: (identifier) @n)] @p)]
  -> (bind @n (type-parameter @p @limit))

; Functions. One with no parameters, or only implicit ones, stands for its result.
(parameter type: (repeated_parameter_type type: (_) @t)) = (rest @t)
(parameter type: (_) @t default_value: (_)) = (optional @t)
(parameter type: (_) @t) = @t
([(function_definition name: (_) @n . (type_parameters)? . (parameters) @params return_type: (_)? @t body: (_) @x)
  (function_declaration name: (_) @n . (type_parameters)? . (parameters) @params return_type: (_)? @t)] (#not-match? @params "^\\(\\s*(implicit|using)\\b"))
  -> (expect @n (function (or @t @x) (each @params)))
[(function_definition name: (_) @n return_type: (_)? @t body: (_) @x) (function_declaration name: (_) @n return_type: (_)? @t)]
  -> (expect @n (or @t @x (foreign "")))
[(function_definition name: (_) @n) (function_declaration name: (_) @n)] -> [(bind @n (expected @n)) hoisted-function]
[(parameter name: (_) @n type: (_) @t) (class_parameter name: (_) @n type: (_) @t)] -> (bind @n @t)
(lambda_expression) -> function
(call_expression function: (_) @callee arguments: (arguments [(lambda_expression) (field_expression value: (wildcard))] @f)) -> (expect @f (parameter @callee @f))
(call_expression function: (_) @callee arguments: (arguments (call_expression function: (field_expression value: (wildcard)) @f) @arg))
  -> (expect @f (parameter @callee @arg))
(call_expression function: (_) @callee arguments: [(block . (lambda_expression) @f) (case_block) @f]) -> (expect @f (parameter @callee 0))
(field_expression value: (wildcard)) @f -> (narrow "_" @f (parameter (expected @f) 0))
(lambda_expression parameters: [(identifier) @n @p (bindings (binding name: (_) @n type: (_)? @t) @p)]) @f -> (bind @n (or @t (parameter (expected @f) @p)))

; Variables.
[(block) (indented_block) (instance_expression)] -> hoisted-scope
[(case_clause) (for_expression) (type_definition) (extension_definition)] -> scope
[(tuple_pattern (_) @p) (identifiers (_) @p)] <- (bind @p (item it @p))
(typed_pattern pattern: (_) @p type: (_) @t) <- (bind @p @t)
[(case_class_pattern pattern: (_) @p) (infix_pattern [left: (_) @p right: (_) @p]) (capture_pattern (_) @p)] <- (bind @p nothing)
[(val_definition pattern: (_) @p type: (_)? @t value: (_) @x) (var_definition pattern: (_) @p type: (_)? @t value: (_) @x)
 (val_declaration name: (_) @p type: (_) @t) (var_declaration name: (_) @p type: (_) @t) (given_definition name: (_) @p return_type: (_) @t)] -> (bind @p (or @t @x))
(case_clause pattern: (_) @p (#not-match? @p "^[A-Z]\\w*$")) -> (bind @p nothing)
(enumerator . (_) @p "<-" (_) @x) -> (bind @p (first @x))
(enumerator . (_) @p "=" (_) @x) -> (bind @p @x)

; Classes.
[(class_definition) (trait_definition) (object_definition) (enum_definition)] -> hoisted-scope
(extends_clause "extends" . (_) @t) -> (extends @t)
(extends_clause ["with" ","] . (_) @t) -> (implements @t)
(self_type (identifier) @n (_)? @t) -> (bind @n (record self @t))
(instance_expression . (_) @t (template_body) @body) -> (narrow "this" @body @t)
(simple_enum_case name: (_) @n) -> (define @n self)
(type_definition name: (_) @n type: (_) @t) -> (define @n @t)

; Packages. An import's path is no node, so each part is worked out from the one before.
(package_clause name: (_) @n !body) -> (package @n)
(import_declaration (identifier) @a . "." . (identifier) @b) -> (expect @b (member (expected @a) @b))
(import_declaration (identifier) @a (#match? @a "^[A-Z]")) -> (expect @a (name @a))
(import_declaration (identifier) @a) -> (expect @a (local @a (member (module "") @a)))
[(import_declaration (identifier) @n .) (import_declaration (identifier) @n . ",")] -> (import @n (expected @n))
(import_declaration (identifier) @p . [(namespace_wildcard) (namespace_selectors (namespace_wildcard))]) -> (import-all (expected @p))
(import_declaration (identifier) @p . [(as_renamed_identifier name: (_) @name alias: (_) @n)
  (namespace_selectors [(identifier) @name @n (arrow_renamed_identifier name: (_) @name alias: (_) @n) (as_renamed_identifier name: (_) @name alias: (_) @n)])])
  -> (import @n (member (expected @p) @name))
