; Names and members.
(identifier) @n = (name @n)
(field_expression argument: (_) @x field: (field_identifier) @n) = (member @x @n)
[(identifier) (field_expression) (type_identifier)] @n -> (use @n)

; Calls.
(call_expression function: (_) @f) = (call @f)

; Other expressions. A pointer stands for what it points to.
[(parenthesized_expression (_) @x) (pointer_expression argument: (_) @x) (assignment_expression left: (_) @x) (update_expression argument: (_) @x)
 (cast_expression type: (_) @x) (compound_literal_expression type: (_) @x)] = @x
(subscript_expression argument: (_) @x) = (or (last @x) @x)
(conditional_expression consequence: (_) @x alternative: (_) @y) = (or @x @y)

; Types.
(type_identifier) @n = (instance (name @n))
[(struct_specifier name: (type_identifier) @n) (union_specifier name: (type_identifier) @n) (enum_specifier name: (type_identifier) @n)] = (instance (global @n))
[(struct_specifier body: (_) @body) (union_specifier body: (_) @body)] = (record (each @body))
(field_declaration type: (_) @t declarator: [(field_identifier) @n (pointer_declarator declarator: (field_identifier) @n)]) = (entry @n (symbol @n @t))
(type_descriptor type: (_) @t) = @t
[(primitive_type) (sized_type_specifier)] = (foreign "number")

; Declarations. A declarator passes the type on to its name.
[(pointer_declarator declarator: (_) @d) (array_declarator declarator: (_) @d) (parenthesized_declarator (_) @d .) (attributed_declarator . (_) @d)] <- (bind @d it)
(init_declarator declarator: (_) @d value: (_) @x) <- (bind @d (or it @x))
(function_declarator declarator: (_) @d parameters: (_) @params) <- (bind @d (expected @d (function it (each @params))))
(function_definition type: (_)? @t declarator: (_) @d) -> [(bind @d @t) function]
[(declaration type: (_)? @t declarator: (_) @d) (field_declaration type: (_) @t declarator: (_) @d) (parameter_declaration type: (_) @t declarator: (_) @d)]
  -> (bind @d @t)
(type_definition type: [(type_identifier) (primitive_type) (sized_type_specifier) (struct_specifier name: (_)) (union_specifier name: (_)) (enum_specifier name: (_))] @t
  declarator: (_) @d) -> (bind @d @t)
[(compound_statement) (for_statement) (if_statement) (while_statement) (field_declaration) (type_definition)
 (declaration declarator: [(function_declarator) (pointer_declarator)])] -> scope

(preproc_include path: (_) @p) -> (export-all (module @p))
