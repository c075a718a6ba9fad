(function_definition name: (_) @name body: (block . (expression_statement . (string) @doc .)) @body) @function
(function_definition name: (_) @name body: (_) @body @enter) @function
(class_definition name: (_) @name body: (block . (expression_statement . (string) @doc .)) @body) @class
(class_definition name: (_) @name body: (_) @body @enter) @class
(decorator) @prefix

(type_alias_statement left: (type . [(identifier) @name (generic_type . (identifier) @name)])) @type_alias

((expression_statement (assignment left: (identifier) @name)) @constant (#match? @name "^_*[A-Z][A-Z0-9_]*$"))
(expression_statement (assignment left: [(identifier) @name (pattern_list (identifier) @name)])) @variable

; Under these, an assignment still belongs to the module or class.
[
  (decorated_definition) (block) (if_statement) (elif_clause) (else_clause)
  (try_statement) (except_clause) (finally_clause) (ERROR)
] @enter
[(for_statement) (while_statement) (with_statement) (match_statement) (case_clause)] @enter @local
((if_statement condition: (comparison_operator . (identifier) @_main)) @local (#eq? @_main "__name__"))
