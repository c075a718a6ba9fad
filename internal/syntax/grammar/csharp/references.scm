; Names and members.
(identifier) @n = (name @n)
(generic_name . (_) @n) = @n
(member_access_expression expression: "this" name: [(identifier) @n (generic_name . (_) @n)]) = (member self @n)
(member_access_expression expression: "base" name: [(identifier) @n (generic_name . (_) @n)]) = (member super @n)
[(member_access_expression expression: (_) @x name: [(identifier) @n (generic_name . (_) @n)])
 (qualified_name qualifier: (_) @x name: [(identifier) @n (generic_name . (_) @n)])
 (conditional_access_expression condition: (_) @x (member_binding_expression name: [(identifier) @n (generic_name . (_) @n)]))] = (member @x @n)
(alias_qualified_name name: (_) @n) = (member (module "") @n)
[(identifier) (member_access_expression) (qualified_name) (conditional_access_expression)] @n -> (use @n)
[(using_directive) @n (argument name: (_) @n) (namespace_declaration name: (_) @n) (file_scoped_namespace_declaration name: (_) @n)] -> (skip @n)
(object_creation_expression type: (_) @t initializer: (_ (assignment_expression left: (identifier) @n))) -> (use (member (type @t) @n))
(attribute name: (identifier) @n) -> (use (member (module "") @n "Attribute"))

; Calls.
(invocation_expression function: (identifier) @f (#eq? @f "nameof")) = (foreign "string")
(invocation_expression function: (_) @f arguments: (_) @args) = (call @f (each @args))
(object_creation_expression type: (_) @t arguments: (_)? @args) = (call (type @t) (each @args))
(constructor_initializer "this" (argument_list) @args) = (call own-type (each @args))
(constructor_initializer "base" (argument_list) @args) = (call super (each @args))
(implicit_object_creation_expression "new" @n (argument_list) @args) @x = (call (at @n (expected @x)) (each @args))
[(variable_declaration type: (_) @t (variable_declarator (implicit_object_creation_expression) @x))
 (property_declaration type: (_) @t value: (implicit_object_creation_expression) @x)] -> (expect @x (type @t))

; Other expressions, whose types choose among overloads.
(argument "this") = self
[(argument (_) @x .) (parenthesized_expression (_) @x) (await_expression (_) @x) (postfix_unary_expression (_) @x) (assignment_expression left: (_) @x)
 (arrow_expression_clause (_) @x) (with_expression . (_) @x)] = @x
[(cast_expression type: (_) @t) (as_expression right: (_) @t) (array_creation_expression type: (_) @t) (declaration_expression type: (_) @t)] = (type @t)
[(conditional_expression consequence: (_) @x alternative: (_) @y) (binary_expression left: (_) @x operator: "??" right: (_) @y)] = (or @x @y)
(element_access_expression expression: (_) @x) = (last @x)
(typeof_expression) = (foreign "Type")
[(boolean_literal) (is_pattern_expression) (prefix_unary_expression "!") (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] = (foreign "bool")
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] = (foreign "string")
(binary_expression left: (_) @x right: (_) @y) = (or @x @y)
(integer_literal) = (foreign "int")
(real_literal) = (foreign "double")
(character_literal) = (foreign "char")
(null_literal) = (foreign "null")
(tuple_expression) @items = (foreign "tuple" (each @items))

; Types.
((predefined_type) @t (#any-of? @t "object" "void")) as nothing
(predefined_type) @t = (foreign @t)
(generic_name . (_) @n (type_argument_list) @args) as (instance @n (types @args))
(qualified_name name: (generic_name (type_argument_list) @args)) @t as (instance @t (types @args))
[(nullable_type type: (_) @t) (ref_type type: (_) @t) (tuple_element type: (_) @t) (primary_constructor_base_type type: (_) @t)] as (type @t)
(array_type type: (_) @t) as (foreign "array" (type @t))
(tuple_type) @items as (foreign "tuple" (types @items))
(type_parameter name: (_) @n) @p -> (bind @n (type-parameter @p (expected @n)))
[(class_declaration (type_parameter_list (type_parameter name: (_) @n) .) (type_parameter_constraints_clause (type_parameter_constraint type: (_) @t)))
 (method_declaration type_parameters: (_ (type_parameter name: (_) @n) .) (type_parameter_constraints_clause (type_parameter_constraint type: (_) @t)))]
  -> (expect @n (type @t))

; Methods. The first parameter of an extension method is no part of its signature.
((parameter (modifier) @m) (#eq? @m "this")) = none
(parameter type: (_) @t "=") = (optional (type @t))
(parameter type: (_) @t) = (type @t)
[(method_declaration returns: (_) @t name: (_) @n parameters: (parameter_list (parameter)? @p "params" type: (_) @rest) @params)]
  -> (define @n (function (type @t) (each @params @p) (rest (first (type @rest)))))
(constructor_declaration name: (_) @n parameters: (parameter_list (parameter)? @p "params" type: (_) @rest) @params)
  -> (define @n (function self (each @params @p) (rest (first (type @rest)))))
[(method_declaration returns: (_) @t name: (_) @n parameters: (_) @params) (delegate_declaration type: (_) @t name: (_) @n parameters: (_) @params)
 (indexer_declaration type: (_) @t "this" @n parameters: (_) @params)] -> [(define @n (function (type @t) (each @params))) function]
(local_function_statement type: (_) @t name: (_) @n parameters: (_) @params) -> [(bind @n (function (type @t) (each @params))) function]
(constructor_declaration name: (_) @n parameters: (_) @params) -> [(define @n (function self (each @params))) function]
[(operator_declaration) (conversion_operator_declaration) (accessor_declaration) (anonymous_method_expression) (lambda_expression)] -> function
(parameter (modifier) @m type: (_) @t (#eq? @m "this")) -> (receiver (type @t))
[(parameter type: (_) @t name: (_) @n) (parameter_list "params" type: (_) @t name: (_) @n)] -> (bind @n (type @t))
(property_declaration type: (_) @t accessors: (_) @body) -> (narrow "value" @body (type @t))

; Lambdas.
(lambda_expression parameters: (implicit_parameter) body: (_) @x) @f = (function (or @x (returned @f)) nothing)
(lambda_expression parameters: (_) @params body: (_) @x) @f = (function (or @x (returned @f)) (each @params))
(lambda_expression parameters: (implicit_parameter) @n) @f -> (bind @n (parameter (expected @f) 0))
(lambda_expression parameters: (parameter_list (parameter !type name: (_) @n) @p)) @f -> (bind @n (parameter (expected @f) @p))
(invocation_expression function: (_) @callee arguments: (_ (argument (lambda_expression) @f) @arg)) -> (expect @f (parameter @callee @arg))
(return_statement (_) @x) -> (return @x)

; Variables.
(block) -> hoisted-scope
[(for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm) (query_expression)] -> scope
(tuple_pattern (_) @p) <- (bind @p (item it @p))
(variable_declaration type: (implicit_type) (variable_declarator . (_) @n . (_) @x)) -> (bind @n @x)
(variable_declaration type: (_) @t (variable_declarator name: (_) @n) (#not-eq? @t "var")) -> (bind @n (type @t))
(foreach_statement type: (_)? @t left: (_) @n right: (_) @x) -> (bind @n (or (type @t) (first @x)))
[(catch_declaration type: (_) @t name: (_) @n) (declaration_pattern type: (_) @t name: (_) @n) (declaration_expression type: (_) @t name: (_) @n)]
  -> (bind @n (type @t))
(from_clause name: (_) @n (_) @x .) -> (bind @n (first @x))

; Classes.
[(class_declaration) (struct_declaration) (record_declaration) (interface_declaration)] -> hoisted-scope
[(property_declaration type: (_) @t name: (_) @n) (event_declaration type: (_) @t name: (_) @n)] -> (define @n (type @t))
(enum_member_declaration name: (_) @n) -> (define @n self)
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @t (#match? @t "^([\\w.]+\\.)?I[A-Z]")) -> (implements (type @t))
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @t (#not-match? @t "^([\\w.]+\\.)?I[A-Z]")) -> (extends (type @t))

; Namespaces.
(using_directive name: (_) @n (_) @p) -> (import @n (path (module "") @p))
(using_directive "global" !name (_) @p) -> (prelude (path (module "") @p))
(using_directive !name (_) @p) -> (import-all (path (module "") @p))
