(namespace_definition name: (_) @name body: (_)? @body) @module
(class_declaration name: (_) @name body: (_) @body @enter) @class
(interface_declaration name: (_) @name body: (_) @body @enter) @interface
(trait_declaration name: (_) @name body: (_) @body @enter) @trait
(enum_declaration name: (_) @name body: (_) @body @enter) @enum

(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_)? @body) @method

(property_declaration (property_element name: (_) @name)) @field
(const_declaration (const_element . (name) @name)) @constant
(enum_case name: (_) @name) @constant
((expression_statement
  (function_call_expression
    function: (name) @_define
    arguments: (arguments . (argument [(string (string_content) @name) (encapsed_string . (string_content) @name .)])))) @constant
 (#eq? @_define "define"))

; Declarations under a condition, as in `if (!function_exists(...))`.
(namespace_definition body: (_) @enter)
[(if_statement) (else_clause) (else_if_clause) (compound_statement) (colon_block) (ERROR)] @enter
