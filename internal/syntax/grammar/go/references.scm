; Names and members.
[(identifier) (package_identifier)] @n = (name @n)
(type_identifier) @n = (instance (name @n))
(selector_expression operand: (_) @x field: (_) @n) = (member @x @n)
(qualified_type package: (_) @p name: (_) @n) = (instance (member @p @n))
[(identifier) (type_identifier) (selector_expression) (qualified_type)] @n -> (use @n)

; Calls. The grammar reads F[T](x) as a conversion, and F[x](y) may be either.
(call_expression function: (identifier) @f arguments: (argument_list . (_) @t .) (#eq? @f "new")) = (type @t)
(call_expression function: (identifier) @f arguments: (argument_list . (_) @t) (#eq? @f "make")) = (type @t)
(call_expression function: (identifier) @f arguments: (argument_list . (_) @s) (#eq? @f "append")) = @s
(call_expression function: (index_expression operand: (_) @f index: (identifier) @t) (#match? @t "^([A-Z]|(string|int|bool|byte|any)$)")) = (call @f)
(call_expression function: (selector_expression operand: (identifier) @p) @f arguments: (argument_list . (_) @s) (#any-of? @p "slices" "maps")) = (call @f @s)
(call_expression function: (_) @f) = (call @f)
(type_conversion_expression type: (generic_type type: (type_identifier) @f)) = (call (name @f))
(type_conversion_expression type: (generic_type type: (qualified_type package: (_) @p name: (_) @f))) = (call (member @p @f))

; Other expressions.
[(type_conversion_expression type: (_) @t) (type_assertion_expression type: (_) @t) (composite_literal type: (_) @t)] = @t
(unary_expression operator: "<-" operand: (_) @x) = (first @x)
(unary_expression operand: (_) @x) = @x
(binary_expression left: (_) @x operator: ["+" "-" "*" "/" "|" "&" "&^" "<<" ">>"] right: (_) @y) = (or @x @y)
[(parenthesized_expression (_) @x) (slice_expression operand: (_) @x) (expression_list . (_) @x .) (type_instantiation_expression type: (_) @x)] = @x
(expression_list) @list = (foreign "tuple" (each @list))
(index_expression operand: (_) @x) = (last @x)
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @t
  body: (literal_value (keyed_element . (literal_element (identifier) @key)))) -> (use (member @t @key))
(keyed_element . (literal_element (identifier) @key)) -> (use (member nothing @key))

; Types. A pointer stands for what it points to, and a slice's first argument is its index.
[(pointer_type (_) @t) (parenthesized_type (_) @t) (type_elem . (_) @t .) (type_constraint . (_) @t .) (negated_type (_) @t)] = @t
(generic_type type: (_) @t type_arguments: (_) @args) = (instance @t (each @args))
[(slice_type element: (_) @t) (array_type element: (_) @t) (implicit_length_array_type element: (_) @t)] = (foreign "slice" nothing @t)
(map_type key: (_) @k value: (_) @v) = (foreign "map" @k @v)
(channel_type value: (_) @t) = (foreign "chan" @t)
[(struct_type (field_declaration_list) @body) (interface_type) @body] = (record (each @body))
(field_declaration . (field_identifier) @a . (field_identifier) @b type: (_) @t) = (record (entry @a @t) (entry @b @t))
(field_declaration name: (_) @n type: (_) @t) = (entry @n @t)
(field_declaration type: [(type_identifier) @n (qualified_type name: (_) @n)] @t) = (record (entry @n @t) @t)
(field_declaration type: (_) @t) = @t
(method_elem name: (_) @n parameters: (_) @params result: (_)? @r) = (entry @n (function @r (each @params)))

; Functions.
[(function_declaration parameters: (_) @params result: (_)? @r) (method_declaration parameters: (_) @params result: (_)? @r)
 (func_literal parameters: (_) @params result: (_)? @r) (function_type parameters: (_) @params result: (_)? @r)] = (function @r (each @params))
(parameter_list . (parameter_declaration . (_) . type: (_) @t) .) = @t
(parameter_list . (parameter_declaration !name type: (_) @t) .) = @t
(parameter_list) @results = (foreign "tuple" (each @results))
(parameter_declaration name: (_) @last . type: (_) @t) = (repeat @last @t)
(parameter_declaration type: (_) @t) = @t
(variadic_parameter_declaration type: (_) @t) = (rest @t)

[(function_declaration name: (_) @n) (method_declaration name: (_) @n)] @f -> [(define @n @f) function]
(func_literal) -> function
(method_elem name: (_) @n parameters: (_) @params result: (_)? @r) -> (define @n (function @r (each @params)))
[(function_type) (method_elem) (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] -> scope
(parameter_declaration name: (_) @n type: (_) @t) -> (bind @n @t)
(variadic_parameter_declaration name: (_) @n type: (_) @t) -> (bind @n (foreign "slice" nothing @t))
(type_parameter_declaration name: (_) @n type: (_) @limit) @p -> (bind @n (type-parameter @p @limit))
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type type_arguments: (type_arguments (type_elem (type_identifier) @n) @p))
  (pointer_type (generic_type type_arguments: (type_arguments (type_elem (type_identifier) @n) @p)))]))) -> (bind @n (own-type-parameter @p))

; Variables.
(expression_list (identifier) @n) <- (bind @n (result it @n))
(short_var_declaration left: (_) @names right: (_) @values) -> (bind @names @values)
(receive_statement left: (_) @names ":=" right: (_) @values) -> (bind @names @values)
(range_clause left: (_) @names ":=" right: (_) @x) -> (bind @names (foreign "tuple" (first @x) (last @x)))
[(var_spec name: (identifier) @n type: (_) @t) (const_spec (identifier) @n type: (_) @t)] -> (bind @n @t)
[(var_spec name: (identifier) @n !type value: (_) @v) (const_spec (identifier) @n !type value: (_) @v)] -> (bind @n (result @v @n))
(const_declaration . (const_spec type: (_) @t) (const_spec (identifier) @n !value)) -> (define @n @t)
(const_spec (identifier) @n !value) -> (bind @n nothing)
(type_switch_statement alias: (expression_list (identifier) @n) value: (_) @x [(default_case) (type_case type: (_) type: (_))] @case) -> [(narrow @n @case @x) (skip @n)]
(type_switch_statement alias: (expression_list (identifier) @n) (type_case . type: (_) @t . ":") @case) -> [(narrow @n @case @t) (skip @n)]

; Declarations of types. What is embedded is both a base and a field.
(source_file (type_declaration (type_spec name: (_) @n))) -> (define @n nothing)
(block (type_declaration (type_spec name: (_) @n type: (_) @t))) -> (bind @n @t)
(type_alias name: (_) @n type: (_) @t) -> (bind @n @t)
[(type_spec type_parameters: (_)) (type_alias)] -> hoisted-scope
(type_spec type: [(type_identifier) (qualified_type) (generic_type) (pointer_type) (slice_type) (array_type) (map_type) (channel_type) (function_type)] @t) -> (base @t)
(type_spec type: (interface_type (type_elem . (_) @t .))) -> (extends @t)
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: [
  (type_identifier) @n (qualified_type name: (_) @n) (generic_type type: [(type_identifier) @n (qualified_type name: (_) @n)])] @t)))) -> [(extends @t) (field @n @t)]
(field_declaration name: (_) @n type: (_) @t) -> (define @n @t)

; Packages.
(package_clause (package_identifier) @n) -> (package @n)
(import_spec !name path: (_) @p) -> (import-package (module @p))
(import_spec name: (package_identifier) @n path: (_) @p) -> (alias @n (module @p))
(import_spec name: (dot) path: (_) @p) -> (import-all (module @p))
