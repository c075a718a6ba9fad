; Types.
(type_identifier) @n = (instance (name @n))
(nested_type_identifier module: (_) @m name: (_) @n) = (instance (member @m @n))
(nested_identifier . (_) @m (_) @n .) = (member @m @n)
[(type_identifier) (nested_type_identifier)] @n -> (use @n)
[(type_annotation (_) @t) (parenthesized_type (_) @t) (readonly_type (_) @t) (optional_type (_) @t) (constraint (_) @t) (type_query (_) @t)] = @t
(generic_type name: (_) @g type_arguments: (type_arguments . (_) @t)
  (#any-of? @g "Partial" "Required" "Readonly" "NonNullable" "Omit" "Pick" "Awaited" "Exclude" "Extract" "InstanceType")) = (instance @t)
(generic_type name: (_) @g type_arguments: (type_arguments . (_) @t) (#eq? @g "ReturnType")) = (apply @t)
(generic_type name: (_) @g type_arguments: (_) @args) = (instance @g (each @args))
(predefined_type ["any" "unknown" "void" "never"]) = nothing
(predefined_type) = (foreign "")
(this_type) = self
(array_type (_) @t) = (foreign "Array" @t)
(tuple_type) @items = (foreign "tuple" (each @items))
(union_type) @types = (union (each @types))
(intersection_type) @types = (record (each @types))
(conditional_type consequence: (_) @a alternative: (_) @b) = (union @a @b)
(lookup_type . (_) @t . (literal_type (string) @n)) = (member @t @n)
(lookup_type . (_) @t) = (last @t)
(object_type) @members = (record (each @members))
(property_signature name: (_) @n type: (_)? @t) = (entry @n (symbol @n @t))
(method_signature name: (_) @n parameters: (_) @params return_type: (_)? @t) = (entry @n (symbol @n (function @t (each @params))))
(call_signature parameters: (_) @params return_type: (_)? @t) = (entry "()" (function @t (each @params)))
(index_signature type: (_) @t) = (entry "[]" @t)
[(function_type parameters: (_) @params return_type: (_) @t) (constructor_type parameters: (_) @params type: (_) @t)] = (function @t (each @params))
(type_parameter name: (_) @n constraint: (_)? @limit value: (default_type (_) @usual)?) @p -> (bind @n (type-parameter @p (or @limit @usual)))

; Expressions.
(call_expression function: (parenthesized_expression (as_expression . (_) @f (_) @t .)) arguments: (_) @args) = (or (apply @t) (call @f (each @args)))
(as_expression . (_) @x "const") = @x
[(as_expression (_) @t .) (satisfies_expression . (_) @t) (non_null_expression (_) @t) (instantiation_expression . (_) @t)] = @t
[(as_expression . (_) @x (_) @t .) (satisfies_expression . (_) @x (_) @t .)] -> (expect @x @t)
(new_expression constructor: (_) @t type_arguments: (_) @types arguments: (_)? @args) = (call (instance @t (each @types)) (each @args))

; Functions.
[(function_declaration parameters: (_) @params return_type: (_) @t) (function_expression parameters: (_) @params return_type: (_) @t)
 (arrow_function parameters: (_) @params return_type: (_) @t) (function_signature parameters: (_) @params return_type: (_)? @t)] = (function @t (each @params))
[(function_declaration parameters: (_) @params) (function_expression parameters: (_) @params) (arrow_function parameters: (_) @params body: (statement_block))] @f
  = (function (returned @f) (each @params))
(arrow_function parameters: (_) @params body: (_) @x) = (function @x (each @params))
(required_parameter pattern: (rest_pattern) type: (_)? @t) = (rest (first @t))
[(required_parameter type: (_)? @t value: (_)) (optional_parameter type: (_)? @t)] = (optional @t)
(required_parameter type: (_) @t) = @t
(function_signature name: (_) @n) @f -> [(define @n @f) hoisted-function]
[(method_definition "get" name: (_) @n return_type: (_) @t) (method_signature "get" name: (_) @n return_type: (_) @t)] -> (define @n @t)
(method_definition "get" name: (_) @n) @f -> (define @n (returned @f))
[(method_definition name: (_) @n parameters: (_) @params return_type: (_) @t) (method_signature name: (_) @n parameters: (_) @params return_type: (_)? @t)
 (abstract_method_signature name: (_) @n parameters: (_) @params return_type: (_)? @t)] -> (define @n (function @t (each @params)))
(method_definition name: (_) @n parameters: (_) @params) @f -> (define @n (function (returned @f) (each @params)))
[(method_signature) (abstract_method_signature) (call_signature) (function_type) (constructor_type)] -> hoisted-function
[(arrow_function parameters: (_) @all) (function_expression parameters: (_) @all) (method_definition parameters: (_) @all)] @f -> (expect @all (expected @f))
[(required_parameter pattern: (rest_pattern (_) @p) type: (_) @t)] -> (bind @p @t)
[(required_parameter pattern: [(identifier) (object_pattern) (array_pattern) (this)] @p type: (_) @t) (optional_parameter pattern: (_) @p type: (_) @t)] -> (bind @p @t)
(formal_parameters [(required_parameter pattern: (_) @p !type value: (_)? @x) (optional_parameter pattern: (_) @p !type)] @at) @all
  -> (bind @p (or (parameter (expected @all) @at) @x))
[(function_declaration return_type: (_) @t body: (statement_block (return_statement (_) @x))) (arrow_function return_type: (_) @t body: [(statement_block (return_statement (_) @x)) (parenthesized_expression (_) @x)])
 (method_definition return_type: (_) @t body: (statement_block (return_statement (_) @x)))] -> (expect @x @t)

; Declarations.
(variable_declarator name: (_) @p type: (_) @t) -> (bind @p @t)
(variable_declarator name: (_) @p !type value: (_)? @x) -> (bind @p @x)
[(variable_declarator type: (_) @t value: (_) @x) (public_field_definition type: (_) @t value: (_) @x)] -> (expect @x @t)
[(public_field_definition name: (_) @n type: (_) @t) (property_signature name: (_) @n type: (_) @t)] -> (define @n @t)
(public_field_definition name: (_) @n value: (_)? @x) -> (define @n @x)
[(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @n type: (_)? @t value: (_)? @x)
 (optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @n type: (_)? @t)] -> (field @n (or @t @x))
[(abstract_class_declaration name: (_) @n) (class_declaration name: (_) @n) (interface_declaration name: (_) @n) (enum_declaration name: (_) @n)] -> [(bind @n nothing) hoisted-scope]
(type_alias_declaration name: (_) @n value: (_) @t) -> [(bind @n @t) hoisted-scope]
(extends_clause value: (_) @t type_arguments: (_)? @args) -> (extends (instance @t (each @args)))
(extends_type_clause (_) @t) -> (extends @t)
(implements_clause (_) @t) -> (implements @t)
(interface_body (call_signature parameters: (_) @params return_type: (_)? @t)) -> (field "()" (function @t (each @params)))
(import_require_clause (identifier) @n source: (_) @m) -> (alias @n (module @m))
