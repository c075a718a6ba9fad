(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)
  ]
  parameters: (_) @signature) @function
(variable_declaration
  (assignment_statement
    (variable_list . (identifier) @name)
    (expression_list . (function_definition parameters: (_) @signature) @enter))) @function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition parameters: (_) @signature) @enter)) @function
(field name: (identifier) @name value: (function_definition parameters: (_) @signature) @enter) @function

((variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list . (function_call name: (_) @_call)))) @ignore
 (#eq? @_call "require"))
(chunk (variable_declaration (assignment_statement (variable_list (identifier) @name))) @variable)
(chunk (assignment_statement (variable_list [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])) @variable)

; The functions in a table that the file names or returns.
(chunk (variable_declaration (assignment_statement (expression_list . (table_constructor) @members @enter))))
(chunk (assignment_statement (expression_list . (table_constructor) @members @enter)))
(chunk (return_statement (expression_list . (table_constructor) @enter)))

(function_declaration body: (_) @enter)
[(block) (for_statement) (if_statement) (elseif_statement) (else_statement) (do_statement) (ERROR)] @enter
