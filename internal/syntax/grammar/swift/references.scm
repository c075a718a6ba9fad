; Names and members. The grammar reads a + b.c as (a + b).c.
((simple_identifier) @n (#eq? @n "Self")) = own-type
(simple_identifier) @n = (name @n)
(self_expression) = self
(super_expression) = super
(navigation_expression target: (_) @x suffix: (_ suffix: (_) @n) (#eq? @n "self")) = @x
(navigation_expression target: [(additive_expression rhs: (_) @x) (multiplicative_expression rhs: (_) @x) (prefix_expression operation: (bang) target: (_) @x)]
  suffix: (_ suffix: (_) @n)) = (member @x @n)
(navigation_expression target: (_) @x suffix: (_ suffix: (_) @n)) = (member @x @n)
(prefix_expression operation: "." target: (simple_identifier) @n) @x = (member (expected @x) @n)
[(simple_identifier) (navigation_expression) (prefix_expression) (user_type)] @n -> (use @n)
[(import_declaration) (value_argument_label)] @n -> (skip @n)
(parameter external_name: (_) @n) -> (skip @n)

; Calls. A trailing closure is one more argument.
(call_expression . (_) @x (call_suffix (value_arguments . "["))) = (last @x)
(call_expression . (navigation_expression target: (_) @t suffix: (_ suffix: (_) @n)) (call_suffix (value_arguments)? @args (lambda_literal)) (#eq? @n "init"))
  = (or (instance @t) (call (member @t @n) (each @args) (function nothing)))
(call_expression . (navigation_expression target: (_) @t suffix: (_ suffix: (_) @n)) (call_suffix (value_arguments) @args) (#eq? @n "init"))
  = (or (instance @t) (call (member @t @n) (each @args)))
(call_expression . [(additive_expression rhs: (_) @f) (multiplicative_expression rhs: (_) @f) (prefix_expression operation: (bang) target: (_) @f)
  (try_expression expr: (_) @f) (await_expression expr: (_) @f)] (call_suffix (value_arguments) @args .)) = (call @f (each @args))
(call_expression . (_) @f (call_suffix (value_arguments)? @args (lambda_literal) @block)) = (call @f (each @args) @block)
(call_expression . (_) @f (call_suffix (value_arguments) @args)) = (call @f (each @args))
(constructor_expression . (_) @t (constructor_suffix (value_arguments)? @args)) = (call @t (each @args))
(value_argument name: (_) @label value: (_) @x) = (entry @label @x)
(value_argument value: (_) @x) = @x

; Other expressions.
[(try_expression expr: (_) @x) (await_expression expr: (_) @x) (postfix_expression target: (_) @x) (as_expression name: (_) @x) (tuple_expression . (_) @x .)] = @x
[(ternary_expression if_true: (_) @x if_false: (_) @y) (nil_coalescing_expression value: (_) @x if_nil: (_) @y)] = (or @x @y)
(array_literal . (_) @x) = (foreign "Array" @x)
[(line_string_literal) (multi_line_string_literal)] = (foreign "String")
(integer_literal) = (foreign "Int")
(real_literal) = (foreign "Double")
(boolean_literal) = (foreign "Bool")
(lambda_literal (statements (_) @x .)?) = (function @x (rest nothing))

; Types. An optional stands for what it wraps.
((user_type . (type_identifier) @n .) (#eq? @n "Self")) = self
(user_type . (type_identifier) @t (type_identifier) @n . (#eq? @n "Type")) = (instance (name @t))
(user_type . (type_identifier) @outer (type_identifier) @n . (type_arguments)? @args) = (instance (member (name @outer) @n) (each @args))
(user_type (type_identifier) @n (type_arguments)? @args) = (instance (name @n) (each @args))
[(optional_type wrapped: (_) @t) (existential_type (_) @t) (opaque_type (_) @t) (type_annotation (_) @t .) (tuple_type_item (_) @t .) (tuple_type . (_) @t .)] = @t
(protocol_composition_type) @types = (record (each @types))
(array_type (_) @t) = (foreign "Array" @t)
(dictionary_type . (_) @k (_) @v .) = (foreign "Dictionary" @k @v)
(function_type params: (tuple_type) @params (_) @t .) = (function @t (each @params))
(type_parameter . (type_identifier) @n (_)? @limit) @p -> (bind @n (type-parameter @p @limit))

; Functions, which their labels tell apart.
(parameter . (simple_identifier) @label (_) @t . "...") = (rest (entry @label @t))
(parameter . (simple_identifier) @label (_) @t .) @p = (expected @p (entry @label @t))
[(function_declaration (parameter . (simple_identifier) @label (_) @t .) @p . "=") (init_declaration (parameter . (simple_identifier) @label (_) @t .) @p . "=")]
  -> (expect @p (optional (entry @label @t)))
[(function_declaration "func" . (simple_identifier) @n (parameter)? @p "->" . (_) @t) (protocol_function_declaration "func" . (simple_identifier) @n (parameter)? @p "->" . (_) @t)] @f
  -> (expect @f @t)
[(function_declaration "func" . (simple_identifier) @n (parameter)? @p) (protocol_function_declaration "func" . (simple_identifier) @n (parameter)? @p)] @f
  -> (bind @n (function (expected @f) (each @f @p)))
(init_declaration "init" @n (parameter)? @p) @f -> (define @n (function self (each @f @p)))
(subscript_declaration "subscript" @n "->" . (_) @t) -> (define @n (function @t))
[(function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration) (computed_property) (lambda_literal)] -> function
(parameter (simple_identifier) @n . ":" (_) @t .) -> (bind @n @t)
(call_expression . (_) @callee (call_suffix (lambda_literal) @f)) -> (expect @f (block @callee))
(lambda_literal) @f -> (narrow "$0" @f (parameter (expected @f) 0))
(lambda_literal type: (_ (lambda_function_type_parameters (lambda_parameter (simple_identifier) @n . (_)? @t .) @p))) @f
  -> (bind @n (or @t (parameter (expected @f) @p)))

; Variables.
[(statements) (for_statement) (if_statement) (while_statement) (switch_entry) (catch_block)] -> scope
(pattern . (value_binding_pattern)? . (simple_identifier) @n .) <- (bind @n it)
(pattern (pattern) @p) <- (bind @p (item it @p))
[(property_declaration name: (_) @p . (type_annotation) @t) (protocol_property_declaration name: (_) @p . (type_annotation) @t)] -> (bind @p @t)
(property_declaration name: (_) @p . value: (_) @x) -> (bind @p @x)
(property_declaration (type_annotation) @t . value: [(prefix_expression) @x (call_expression . (prefix_expression) @x)]) -> (expect @x @t)
[(if_statement bound_identifier: (_) @n . "=" . (_) @x) (guard_statement bound_identifier: (_) @n . "=" . (_) @x)
 (while_statement bound_identifier: (_) @n . "=" . (_) @x)] -> (bind @n @x)
(for_statement item: (_) @p collection: (_) @x) -> (bind @p (first @x))
(switch_pattern (pattern (pattern) @p)) -> (bind @p nothing)

; Types' declarations.
[(class_declaration) (protocol_declaration)] -> hoisted-scope
(class_declaration declaration_kind: "class" ":" . (inheritance_specifier (_) @t)) -> (extends @t)
(class_declaration declaration_kind: "extension" name: (_) @subject (inheritance_specifier (_) @t)) -> (conforms @subject @t)
[(class_declaration declaration_kind: ["struct" "enum" "actor"] (inheritance_specifier (_) @t))
 (class_declaration declaration_kind: "class" (inheritance_specifier) . (inheritance_specifier (_) @t))] -> (implements @t)
(protocol_declaration (inheritance_specifier (_) @t)) -> (extends @t)
(enum_entry name: (simple_identifier) @n . data_contents: (_)) -> (define @n (function self (rest nothing)))
(enum_entry name: (simple_identifier) @n) -> (define @n self)
(typealias_declaration "typealias" . (type_identifier) @n (_) @t .) -> (define @n @t)
