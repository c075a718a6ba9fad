(formal_parameters (_) @p) @all -> (bind @p (parameter (expected @all) @p))
[(arrow_function parameters: (_) @all) (function_expression parameters: (_) @all) (method_definition parameters: (_) @all)] @f -> (expect @all (expected @f))
(variable_declarator name: (_) @p value: (_)? @x) -> (bind @p @x)
(field_definition property: (_) @n value: (_)? @x) -> (define @n @x)
(class_heritage (_) @t) -> (extends (type @t))

; An element calls its component.
([(jsx_opening_element name: (_) @f) (jsx_self_closing_element name: (_) @f)] (#not-match? @f "^[a-z][^.]*$")) = (call @f)
[(jsx_opening_element name: (identifier) @n (#match? @n "^[a-z]")) (jsx_closing_element name: (_) @n)] -> (skip @n)
