; An element calls its component.
([(jsx_opening_element name: (_) @f) (jsx_self_closing_element name: (_) @f)] (#not-match? @f "^[a-z][^.]*$")) = (call @f)
[(jsx_opening_element name: (identifier) @n (#match? @n "^[a-z]")) (jsx_closing_element name: (_) @n)] -> (skip @n)
