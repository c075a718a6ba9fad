; Names and members.
((identifier) @n (#eq? @n "null")) = (foreign "null")
((identifier) @n (#any-of? @n "true" "false")) = (foreign "Boolean")
(identifier) @n = (name @n)
(this_expression (identifier) @label) = (instance (global @label))
(this_expression) = (local "this" self)
(super_expression) = super
(navigation_expression . (_) @x (identifier) @n .) = (member @x @n)
(callable_reference . (user_type) @x (identifier) @n .) = (member @x @n)
(callable_reference (identifier) @n) = (name @n)
[(identifier) (navigation_expression) (user_type)] @n -> (use @n)
[(package_header) @n (import) @n (value_argument . (identifier) @n "=")] -> (skip @n)

; Calls. A trailing lambda is one more argument.
(call_expression . (navigation_expression . (_) @x (identifier) @n .) (annotated_lambda) (#any-of? @n "apply" "also" "takeIf" "takeUnless")) = @x
(call_expression . (call_expression . (_) @f (value_arguments) @args .) (annotated_lambda) @block) = (call @f (each @args) @block)
(call_expression . (_) @f (value_arguments)? @args (annotated_lambda) @block) = (call @f (each @args) @block)
(call_expression . (identifier) @f (type_arguments . (_) @t) (#match? @f "^(mutableListOf|arrayListOf|listOf|emptyList|mutableSetOf)$")) = (foreign "List" @t)
(call_expression . (_) @f (value_arguments)? @args) = (call @f (each @args))
(infix_expression . (_) @x . (identifier) @n (_) @y .) = (call (member @x @n) @y)
(constructor_delegation_call "this" (value_arguments) @args) = (call own-type (each @args))
(constructor_delegation_call "super" (value_arguments) @args) = (call super (each @args))

; Other expressions.
[(value_argument (_) @x .) (parenthesized_expression (_) @x) (unary_expression argument: (_) @x operator: "!!") (as_expression right: (_) @x)
 (annotated_lambda (lambda_literal) @x) (function_body "=" (_) @x)] = @x
(binary_expression left: (_) @x operator: "?:" right: (_) @y) = (or @x @y)
(if_expression condition: (_) . (_) @x (_) @y .) = (or @x @y)
(index_expression . (_) @x) = (last @x)
[(string_literal) (multiline_string_literal)] = (foreign "String")
(number_literal) = (foreign "Int")
(float_literal) = (foreign "Double")
(lambda_literal (_)? @x .) = (function @x (rest nothing))
(object_literal (delegation_specifiers . (_) @t)) = @t

; Types.
(user_type . (identifier) @outer (identifier) @n . (type_arguments)? @args) = (instance (member (name @outer) @n) (each @args))
(user_type (identifier) @n (type_arguments)? @args) = (instance (name @n) (each @args))
[(nullable_type (_) @t .) (parenthesized_type (_) @t) (type_projection (_) @t .) (delegation_specifier (_) @t .) (constructor_invocation . (_) @t)
 (explicit_delegation . (_) @t)] = @t
(function_type . (_) @this . (function_type_parameters) @params (_) @t .) = (record (entry "this" @this) (entry "()" (function @t (each @params))))
(function_type (function_type_parameters) @params (_) @t .) = (function @t (each @params))
(type_parameter (identifier) @n [(user_type) (nullable_type)]? @limit) @p -> (bind @n (type-parameter @p @limit))

; Functions.
(parameter (identifier) (_) @t .) @p = (expected @p @t)
(function_value_parameters (parameter (identifier) (_) @t .) @p . "=") -> (expect @p (optional @t))
(function_value_parameters (parameter_modifiers) @m . (parameter (identifier) (_) @t .) @p (#eq? @m "vararg")) -> (expect @p (rest @t))
(function_declaration name: (_) @n (function_value_parameters (parameter)? @p) @params . [(user_type) (nullable_type) (function_type)]? @t (function_body)? @body)
  -> [(bind @n (function (or @t @body) (each @params @p))) hoisted-function]
(secondary_constructor "constructor" @n (function_value_parameters (parameter)? @p) @params) -> [(define @n (function self (each @params @p))) function]
[(anonymous_function) (lambda_literal) (getter) (setter)] -> function
(function_type) -> scope
(parameter (identifier) @n (_) @t .) -> (bind @n @t)
(call_expression . (navigation_expression . (_) @x (identifier) @n .) (annotated_lambda (lambda_literal) @f) (#any-of? @n "let" "also" "takeIf" "use"))
  -> (expect @f (function nothing @x))
[(call_expression . (navigation_expression . (_) @x (identifier) @n .) (annotated_lambda (lambda_literal) @f) (#any-of? @n "apply" "run"))
 (call_expression . (call_expression . (identifier) @n (value_arguments . (_) @x)) (annotated_lambda (lambda_literal) @f) (#eq? @n "with"))]
  -> (expect @f (record (entry "this" @x)))
(call_expression . (call_expression . (_) @callee (value_arguments) .) (annotated_lambda (lambda_literal) @f)) -> (expect @f (block @callee))
(call_expression . (_) @callee (annotated_lambda (lambda_literal) @f)) -> (expect @f (block @callee))
(annotated_lambda (lambda_literal) @f) -> (narrow "this" @f (record (member (expected @f) "this") (local "this" self)))
(lambda_literal) @f -> (narrow "it" @f (parameter (expected @f) 0))
(lambda_literal (lambda_parameters (variable_declaration (identifier) @n (_)? @t) @p)) @f -> (bind @n (or @t (parameter (expected @f) @p)))

; Variables.
[(block) (for_statement) (catch_block) (when_expression)] -> scope
(property_declaration (variable_declaration (identifier) @n (_)? @t) . (_)? @x) -> (bind @n (or @t @x))
(multi_variable_declaration (variable_declaration (identifier) @n (_)? @t)) -> (bind @n @t)
(for_statement (variable_declaration (identifier) @n) . (_) @x) -> (bind @n (first @x))
(catch_block (identifier) @n (user_type) @t) -> (bind @n @t)
(if_expression condition: (is_expression left: (identifier) @n "is" right: (_) @t) . (_) @body) -> (narrow @n @body @t)
(when_expression (when_subject (identifier) @n) (when_entry . condition: (type_test "is" (_) @t) . "->") @body) -> (narrow @n @body @t)

; Classes.
[(class_declaration) (object_declaration)] -> hoisted-scope
(class_parameter (identifier) @n . (_) @t) -> (bind @n @t)
(delegation_specifier (constructor_invocation)) @t -> (extends @t)
(delegation_specifier [(user_type) (explicit_delegation)]) @t -> (implements @t)
(enum_entry (identifier) @n) -> (define @n self)
(type_alias type: (_) @n (_) @t .) -> (define @n @t)

; Packages.
(package_header (qualified_identifier) @n) -> (package @n)
(import (qualified_identifier) @p "*") -> (import-all (path (module "") @p))
[(import (qualified_identifier (identifier) @n .) @p .) (import (qualified_identifier) @p (identifier) @n)] -> (import @n (path (module "") @p))
