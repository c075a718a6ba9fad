(function_definition name: (_) @name body: (_) @body @enter) @function

(program (declaration_command "readonly" (variable_assignment name: (variable_name) @name)) @constant)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @variable)
((program (variable_assignment name: (variable_name) @name) @variable) (#match? @name "^_*[A-Z][A-Z0-9_]*$"))

[
  (compound_statement) (subshell) (list) (redirected_statement)
  (if_statement) (elif_clause) (else_clause) (case_statement) (case_item) (ERROR)
] @enter
