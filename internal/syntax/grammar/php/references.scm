; Names and members. Classes and functions are never local.
((variable_name) @n (#eq? @n "$this")) = self
(variable_name) @n = (local @n nothing)
([(name) (relative_scope)] @n (#any-of? @n "self" "static")) = own-type
((relative_scope) @n (#eq? @n "parent")) = super
((name) @n (#any-of? @n "self" "static")) as self
(name) @n = (global @n)
((qualified_name (namespace_name)? @p (name) @n) @q (#match? @q "^\\\\")) = (member (path (module "") @p) @n)
(qualified_name (namespace_name) @p (name) @n) = (member (dotted @p) @n)
[(member_access_expression object: (_) @x name: (name) @n) (nullsafe_member_access_expression object: (_) @x name: (name) @n)
 (scoped_property_access_expression scope: (_) @x name: (variable_name (name) @n)) (class_constant_access_expression . (_) @x (name) @n .)] = (member @x @n)
[(member_access_expression) (nullsafe_member_access_expression) (scoped_property_access_expression) (class_constant_access_expression) (named_type)] @n -> (use @n)
[(scoped_call_expression scope: [(name) (qualified_name)] @n) (class_constant_access_expression . [(name) (qualified_name)] @n)
 (binary_expression operator: "instanceof" right: (_) @n) (argument . [(name) (qualified_name)] @n .) (attribute . (_) @n)] -> (use @n)

; Calls.
[(member_call_expression object: (_) @x name: (name) @n) (nullsafe_member_call_expression object: (_) @x name: (name) @n)
 (scoped_call_expression scope: (_) @x name: (name) @n)] = (call (member @x @n))
(function_call_expression function: (_) @f) = (call @f)
(object_creation_expression . (name) @t (#any-of? @t "self" "static")) = (call own-type)
(object_creation_expression . [(name) (qualified_name)] @t) = (call (instance @t))

; Other expressions.
[(parenthesized_expression (_) @x) (clone_expression (_) @x) (assignment_expression right: (_) @x) (error_suppression_expression (_) @x)] = @x
(conditional_expression body: (_) @x alternative: (_) @y) = (union @x @y)
[(conditional_expression condition: (_) @x alternative: (_) @y) (binary_expression left: (_) @x operator: "??" right: (_) @y)] = (or @x @y)
(subscript_expression . (_) @x) = (last @x)
(array_creation_expression . (array_element_initializer (_) @x .)) = (foreign "list" @x)

; Types.
(named_type (_) @t) = (type @t)
(optional_type (_) @t) = @t
[(union_type) (type_list)] @types = (union (each @types))
(intersection_type) @types = (record (each @types))
((primitive_type) @t (#eq? @t "static")) = self

; Functions. A closure is let see all the variables around it.
[(function_definition name: (_) @n return_type: (_)? @t) (method_declaration name: (_) @n return_type: (_)? @t)] @f
  -> [(define @n (function (or @t (returned @f)))) function]
[(anonymous_function) (arrow_function)] -> function
(return_statement (_) @x) -> (return @x)
(simple_parameter type: (_)? @t name: (_) @n) -> (bind @n @t)
(variadic_parameter type: (_)? @t name: (_) @n) -> (bind @n (foreign "list" @t))
(property_promotion_parameter type: (_)? @t name: (variable_name (name) @field) @n) -> [(bind @n @t) (field @field @t)]

; Variables.
[(if_statement) (else_clause) (else_if_clause) (catch_clause) (case_statement)] -> branch
(assignment_expression left: (variable_name) @n right: (_) @x) -> (bind @n @x)
(assignment_expression left: (member_access_expression object: (_) @this name: (name) @n) right: (_) @x (#eq? @this "$this")) -> (field @n @x)
(foreach_statement . (_) @x . [(variable_name) @n (pair (variable_name) @n .)]) -> (bind @n (last @x))
(catch_clause type: (_) @t name: (_) @n) -> (bind @n @t)
(if_statement condition: (parenthesized_expression (binary_expression left: (variable_name) @n operator: "instanceof" right: (_) @t)) body: (_) @body)
  -> (narrow @n @body (type @t))

; Classes.
(property_declaration type: (_) @t (property_element name: (_) @n)) -> (define @n @t)
(enum_case name: (_) @n) -> (define @n self)
[(base_clause (_) @t) (use_declaration [(name) (qualified_name)] @t)] -> (extends (type @t))
(class_interface_clause (_) @t) -> (implements (type @t))

; Namespaces.
(namespace_definition name: (_) @n !body) -> (package @n)
(namespace_use_declaration [(namespace_use_clause . [(name) @n (qualified_name (name) @n .)] @p !alias) (namespace_use_clause . (_) @p alias: (_) @n)])
  -> (import @n (path (module "") @p))
(namespace_use_declaration (namespace_name) @prefix
  body: (namespace_use_group [(namespace_use_clause . [(name) @n (qualified_name (name) @n .)] @p !alias) (namespace_use_clause . (_) @p alias: (_) @n)]))
  -> (import @n (path (path (module "") @prefix) @p))
