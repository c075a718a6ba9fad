; Names and members.
(identifier) @n = (name @n)
(derived_type_member_expression . (_) @x (type_member) @n .) = (member @x @n)
(derived_type name: (_) @n) = (instance (global @n))
[(identifier) (derived_type_member_expression) (derived_type)] @n -> (use @n)
[(use_statement) @n (keyword_argument name: (_) @n) (public_statement) @n (private_statement) @n] -> (skip @n)

; Calls. A binding and a generic name call the procedures that they stand for.
[(subroutine_call subroutine: (_) @f) (call_expression . (_) @f)] = (call @f)
(method_name) @n = (call (global @n))

; Variables. An array's element reads as a call, while a scalar's declaration may be that of an external function's result.
(function (function_statement type: (_)? @t name: (_) @n)) -> (define @n (function @t))
[(function) (subroutine) (module_procedure) (program)] -> function
(parameters (identifier) @n) -> (bind @n nothing)
(sized_declarator . (identifier) @n) <- (bind @n (function it))
[(init_declarator left: (_) @d) (pointer_init_declarator left: (_) @d)] <- (bind @d it)
(variable_declaration type: (_) @t attribute: (type_qualifier "dimension") declarator: (identifier) @d) -> (bind @d (function @t))
(variable_declaration type: (derived_type) @t declarator: (_) @d) -> (bind @d @t)
(variable_declaration type: (intrinsic_type) declarator: [(sized_declarator) (init_declarator)] @d) -> (bind @d nothing)
(base_type_specifier (identifier) @t) -> (extends (type @t))

; Modules, which pass on what they use.
(use_statement (module_name) @m . (included_items [(identifier) @name @n (use_alias (local_name) @n (identifier) @name)]))
  -> (import @n (member (member (module "") @m) @name))
(use_statement (module_name) @m .) -> (import-all (member (module "") @m))
(module (use_statement (module_name) @m)) -> (base (member (module "") @m))
