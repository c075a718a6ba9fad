; Names and members. A local variable hides no method and no type.
(identifier) @n = (name @n)
(this) = (local "this" self)
(super) = super
(field_access object: (_) @t field: (this)) = (instance @t)
[(field_access object: (_) @x field: (_) @n) (scoped_identifier scope: (_) @x name: (_) @n)] = (member @x @n)
[(identifier) (field_access) (type_identifier) (scoped_type_identifier)] @n -> (use @n)
[(package_declaration) (import_declaration) (module_declaration)] @n -> (skip @n)
[(labeled_statement . (identifier) @n) (break_statement (identifier) @n) (continue_statement (identifier) @n) (element_value_pair key: (_) @n)] -> (skip @n)

; Calls.
(method_invocation object: (_) @t (super) name: (_) @n arguments: (_) @args) = (call (member (instance @t) @n) (each @args))
(method_invocation object: (_) @x name: (_) @n arguments: (_) @args) = (call (member @x @n) (each @args))
(method_invocation name: (_) @n arguments: (_) @args) = (call (global @n) (each @args))
(object_creation_expression type: (_) @t arguments: (_) @args) = (call @t (each @args))
(explicit_constructor_invocation constructor: (this) arguments: (_) @args) = (call own-type (each @args))
(explicit_constructor_invocation constructor: (super) @s arguments: (_) @args) = (call @s (each @args))
(enum_constant . name: (_) arguments: (argument_list (_)) @args) = (call own-type (each @args))
(method_reference . (_) @x (identifier) @n .) = (member @x @n)
(method_reference) @m -> (use @m)

; Other expressions, whose types choose among overloads.
[(parenthesized_expression (_) @x) (assignment_expression left: (_) @x) (update_expression (_) @x) (cast_expression type: (_) @x)] = @x
(ternary_expression consequence: (null_literal) alternative: (_) @x) = @x
(ternary_expression consequence: (_) @x alternative: (_) @y) = (or @x @y)
(array_access array: (_) @x) = (last @x)
(array_creation_expression type: (_) @t) = (foreign "array" @t)
(class_literal (_) @t) = (foreign "Class" @t)
[(true) (false) (instanceof_expression) (unary_expression operator: "!")
 (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] = (foreign "boolean")
[(string_literal) (binary_expression operator: "+" right: (string_literal))] = (foreign "String")
(binary_expression left: (_) @x right: (_) @y) = (or @x @y)
(unary_expression operand: (_) @x) = @x
(character_literal) = (foreign "char")
(null_literal) = (foreign "null")
([(decimal_integer_literal) (hex_integer_literal)] @n (#match? @n "[lL]$")) = (foreign "long")
[(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] = (foreign "int")
((decimal_floating_point_literal) @n (#match? @n "[fF]$")) = (foreign "float")
(decimal_floating_point_literal) = (foreign "double")

; Types.
((type_identifier) @n (#eq? @n "var")) = nothing
(type_identifier) @n = (instance (name @n))
(scoped_type_identifier . (_) @outer (type_identifier) @n .) = (instance (member (dotted @outer) @n))
(generic_type . (_) @t (type_arguments) @args) = (instance @t (each @args))
[(annotated_type (_) @t .) (wildcard (_) @t .) (type_bound . (_) @t)] = @t
(catch_type) @types = (union (each @types))
(array_type element: (_) @t) = (foreign "array" @t)
[(integral_type) (floating_point_type) (boolean_type)] @t = (foreign @t)
(type_parameter (type_identifier) @n (type_bound)? @limit) @p -> (bind @n (type-parameter @p @limit))

; Methods.
(formal_parameter type: (_) @t dimensions: (_)) = (foreign "array" @t)
(formal_parameter type: (_) @t) = @t
(spread_parameter (_) @t . (variable_declarator)) = (rest @t)
(method_declaration type: (_) @t name: (_) @n parameters: (_) @params) -> [(define @n (function @t (each @params))) function]
(constructor_declaration name: (_) @n parameters: (_) @params) -> [(define @n (function self (each @params))) function]
(method_declaration name: (_) @n) -> (skip @n)
(formal_parameter name: (_) @n) @p -> (bind @n @p)
(spread_parameter (_) @t . (variable_declarator name: (_) @n)) -> (bind @n (foreign "array" @t))

; Lambdas.
(lambda_expression parameters: (identifier) body: (_) @x) @f = (function (or @x (returned @f)) nothing)
(lambda_expression parameters: (_) @params body: (_) @x) @f = (function (or @x (returned @f)) (each @params))
(lambda_expression) -> function
(lambda_expression parameters: (identifier) @n) @f -> (bind @n (parameter (expected @f) 0))
(lambda_expression parameters: (inferred_parameters (identifier) @n)) @f -> (bind @n (parameter (expected @f) @n))
(method_invocation object: (_) @x name: (_) @n arguments: (argument_list (lambda_expression) @f)) -> (expect @f (parameter (member @x @n) @f))
(method_invocation !object name: (_) @n arguments: (argument_list (lambda_expression) @f)) -> (expect @f (parameter (global @n) @f))
(local_variable_declaration type: (_) @t declarator: (variable_declarator value: (lambda_expression) @f)) -> (expect @f @t)
(field_declaration type: (_) @t declarator: (variable_declarator value: (lambda_expression) @f)) -> (expect @f @t)
(return_statement (_) @x) -> (return @x)

; Variables.
[(block) (constructor_body) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] -> scope
[(local_variable_declaration type: (_) @t declarator: (variable_declarator name: (_) @n dimensions: (_)))
 (field_declaration type: (_) @t declarator: (variable_declarator name: (_) @n dimensions: (_)))] -> (bind @n (foreign "array" @t))
(local_variable_declaration type: (_) @t declarator: (variable_declarator name: (_) @n !dimensions value: (_) @x) (#eq? @t "var")) -> (bind @n @x)
([(local_variable_declaration type: (_) @t declarator: (variable_declarator name: (_) @n !dimensions))
  (field_declaration type: (_) @t declarator: (variable_declarator name: (_) @n !dimensions))
  (constant_declaration type: (_) @t declarator: (variable_declarator name: (_) @n))] (#not-eq? @t "var")) -> (bind @n @t)
(enhanced_for_statement type: (_) @t name: (_) @n value: (_) @x) -> (bind @n (or @t (first @x)))
(resource type: (_) @t name: (_) @n value: (_) @x) -> (bind @n (or @t @x))
[(catch_formal_parameter (catch_type) @t name: (_) @n) (instanceof_expression right: (_) @t name: (_) @n) (type_pattern . (_) @t (identifier) @n)
 (record_pattern_component . (_) @t (identifier) @n)] -> (bind @n @t)

; Classes.
[(class_declaration name: (_) @n) (interface_declaration name: (_) @n) (record_declaration name: (_) @n) (enum_declaration name: (_) @n)]
  -> [(bind @n nothing) hoisted-scope]
[(superclass (_) @t) (extends_interfaces (type_list (_) @t))] -> (extends @t)
(super_interfaces (type_list (_) @t)) -> (implements @t)
(enum_constant name: (_) @n) -> (define @n self)
(object_creation_expression type: (_) @t (class_body) @body) -> (narrow "this" @body @t)

; Packages.
(package_declaration [(identifier) (scoped_identifier)] @n) -> (package @n)
(import_declaration (scoped_identifier name: (_) @n) @path .) -> (import @n (path (module "") @path))
(import_declaration [(identifier) (scoped_identifier)] @path (asterisk)) -> (import-all (path (module "") @path))
