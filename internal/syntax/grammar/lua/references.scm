; Names and members.
((identifier) @n (#eq? @n "self")) = (local @n self)
(identifier) @n = (name @n)
[(dot_index_expression table: (_) @x field: (_) @n) (method_index_expression table: (_) @x method: (_) @n)
 (bracket_index_expression table: (_) @x field: (string (string_content) @n))] = (member @x @n)
[(identifier) (dot_index_expression)] @n -> (use @n)
[(function_declaration name: (_) @n) (field name: (identifier) @n)] -> (skip @n)

; Calls. A table has the members of its metatable.
(function_call name: (identifier) @f arguments: (arguments . (string (string_content) @m)) (#eq? @f "require")) = (module @m)
(function_call name: (identifier) @f arguments: (arguments . (_) @x . (_) @meta) (#eq? @f "setmetatable")) = (record @x (member @meta "__index") @meta)
(function_call name: (_) @f) = (call @f)

; Other expressions.
[(parenthesized_expression (_) @x) (binary_expression operator: "and" right: (_) @x) (expression_list . (_) @x .)] = @x
(binary_expression left: (_) @x operator: "or" right: (_) @y) = (or @x @y)
(expression_list) @items = (foreign "tuple" (each @items))
[(string) (number)] = (foreign "")
(table_constructor) @t = (record (each @t))
(field name: (identifier) @n value: (_) @x) = (entry @n (symbol @n @x))

; Functions.
[(function_declaration) (function_definition)] @f = (function (returned @f))
(function_declaration "local" name: (identifier) @n) @f -> (bind @n @f)
(function_declaration name: [(identifier) @n (dot_index_expression field: (_) @n) (method_index_expression method: (_) @n)]) @f -> [(define @n @f) function]
(function_definition) -> function
(parameters (identifier) @n (#not-eq? @n "self")) -> (bind @n nothing)
(return_statement (_) @x) -> (return @x)

; Variables. What is taken from a module is another name for it.
[(block) (for_statement)] -> scope
(variable_list name: (identifier) @n) <- (bind @n (result it @n))
(variable_declaration (assignment_statement (variable_list) @names (expression_list) @x)) -> (bind @names @x)
(variable_declaration (assignment_statement (variable_list . (identifier) @n .) (expression_list . [(dot_index_expression) (identifier)] @x .)))
  -> (alias @n @x)
[(variable_declaration (variable_list) @names) (for_generic_clause (variable_list) @names) (for_numeric_clause name: (_) @names)] -> (bind @names nothing)
(assignment_statement (variable_list . (identifier) @n .) (expression_list) @x) -> [(define @n @x) (assign @n @x)]
(assignment_statement (variable_list . (dot_index_expression field: (_) @n) .) (expression_list) @x) -> (define @n @x)
(field name: (identifier) @n value: (_) @x) -> (define @n @x)

; A module is what its file returns.
(chunk (return_statement (expression_list . (_) @x))) -> [(export "default" @x) (export-all @x)]
