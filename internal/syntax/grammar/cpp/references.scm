; Names and members. The grammar nests a::b::c to the right.
(this) = self
(qualified_identifier scope: (_) @p name: [(identifier) @n (template_function name: (_) @n)]) @q = (member (expected @q @p) @n)
(qualified_identifier scope: (_) @p name: (type_identifier) @n) @q = (instance (member (expected @q @p) @n))
(qualified_identifier scope: (_) @p name: (template_type name: (_) @n arguments: (_) @args)) @q = (instance (member (expected @q @p) @n) (each @args))
(qualified_identifier name: (qualified_identifier) @rest) = @rest
(qualified_identifier name: (identifier) @n) = (member (module "") @n)
(qualified_identifier scope: (_) @p name: (qualified_identifier scope: [(namespace_identifier) @n (template_type name: (_) @n)]) @rest) @q
  -> (expect @rest (member (expected @q @p) @n))
(namespace_identifier) @n = (name @n)
(template_function name: (_) @f) = @f
(field_expression argument: (_) @x field: [(template_method name: (_) @n) (dependent_name (template_method name: (_) @n))]) = (member @x @n)
(qualified_identifier) @n -> (use @n)

; Calls.
(call_expression function: (template_function name: (_) @f arguments: (template_argument_list . (_) @t)) (#match? @f "_cast$")) = @t
(call_expression function: [(template_function name: (_) @f arguments: (template_argument_list . (_) @t))
  (qualified_identifier name: (template_function name: (_) @f arguments: (template_argument_list . (_) @t)))] arguments: (_) @args
  (#any-of? @f "make_unique" "make_shared")) = (foreign "unique_ptr" (call @t (each @args)))
(call_expression function: (_) @f arguments: (_) @args) = (call @f (each @args))
[(new_expression type: (_) @t arguments: (_)? @args) (compound_literal_expression type: [(type_identifier) (template_type) (qualified_identifier)] @t value: (_) @args)
 (declaration type: [(type_identifier) (template_type) (qualified_identifier)] @t
   declarator: [(init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @args)])] = (call @t (each @args))
(field_initializer . (field_identifier) @n (_) @args (#match? @n "^[A-Z]")) = (call (global @n) (each @args))

; Other expressions.
[(string_literal) (raw_string_literal) (concatenated_string)] = (foreign "string")
[(number_literal) (char_literal)] = (foreign "number")
[(true) (false)] = (foreign "bool")
(null) = (foreign "null")
(lambda_expression declarator: (abstract_function_declarator parameters: (_) @params)?) = (function nothing (each @params))

; Types.
(template_type name: (_) @t arguments: (_) @args) = (instance @t (each @args))
(class_specifier name: (_) @t) = @t
(dependent_type (_) @t) = @t
((primitive_type) @t (#eq? @t "bool")) = (foreign "bool")
((parameter_declaration type: (_) @t !declarator) (#eq? @t "void")) = none
(parameter_declaration type: (primitive_type) @t declarator: [(pointer_declarator) (abstract_pointer_declarator)] (#eq? @t "char")) = (foreign "string")
(parameter_declaration type: (_) @t) = @t
(optional_parameter_declaration type: (_) @t) = (optional @t)
(variadic_parameter_declaration) = (rest nothing)
(template_declaration) -> scope
[(type_parameter_declaration (type_identifier) @n) (optional_type_parameter_declaration name: (_) @n) (variadic_type_parameter_declaration (type_identifier) @n)] @p
  -> (bind @n (type-parameter @p nothing))

; Declarations. In a block, `Foo x(a)` is a variable, though it reads as a prototype.
[(reference_declarator (_) @d) (qualified_identifier name: (_) @d) (template_function name: (_) @d)] <- (bind @d it)
(structured_binding_declarator (identifier) @n) <- (bind @n (item it @n))
[(destructor_name) (operator_name)] @n <- (define @n it)
(compound_statement (declaration type: (_) @t declarator: (function_declarator declarator: (identifier) @n))) -> (expect @n @t)
(optional_parameter_declaration type: (_) @t declarator: (_) @d) -> (bind @d @t)
(alias_declaration name: (_) @n type: (_) @t) -> (bind @n @t)
(type_definition type: [(template_type) (qualified_identifier)] @t declarator: (_) @d) -> (bind @d @t)
(lambda_expression) -> function
(catch_clause) -> scope
(for_range_loop type: (_) @t declarator: (_) @d right: (_) @x) -> [scope (bind @d (or @t (first @x)))]
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @t) -> (extends @t)

; Namespaces.
(using_declaration "namespace" (_) @p) -> [(import-all (dotted @p)) (skip @p)]
(using_declaration . "using" . (qualified_identifier name: [(identifier) @n (qualified_identifier name: (identifier) @n)]) @p (#not-eq? @n "namespace"))
  -> (import @n (dotted @p))
(namespace_alias_definition name: (_) @n (_) @p .) -> (alias @n (dotted @p))
