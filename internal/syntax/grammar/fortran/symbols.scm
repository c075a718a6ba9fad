(module (module_statement (name) @name)) @module @enter
(submodule (submodule_statement (name) @name)) @module @enter
(program (program_statement (name) @name) @signature) @function @enter

(function (function_statement name: (_) @name) @signature) @function
(subroutine (subroutine_statement name: (_) @name) @signature) @function
(module_procedure (module_procedure_statement name: (_) @name) @signature) @function
[(function (internal_procedures) @enter) (subroutine (internal_procedures) @enter) (module_procedure (internal_procedures) @enter)]

; A named interface is a generic procedure. The bodies in any other only repeat what is declared elsewhere,
; unless they are abstract, or stand for a procedure in C or in a submodule.
(interface (interface_statement (name) @name) @signature) @function
(interface (interface_statement (abstract_specifier))) @enter
(interface (_ (_ [(language_binding) (procedure_qualifier "module")])) @enter)

(derived_type_definition (derived_type_statement (type_name) @name)) @struct @enter
(derived_type_procedures (procedure_statement declarator: [(method_name) @name (binding (binding_name (identifier) @name))]) @method)
(derived_type_procedures (generic_statement declarator: (binding_list (binding_name (identifier) @name))) @method)

(variable_declaration attribute: (type_qualifier "parameter") declarator: (_) @name) @constant
(variable_declaration declarator: (_) @name) @variable
(enum (enumerator_statement declarator: (_) @name) @constant)

((private_statement) @label (#match? @label "^\\w+\\s*$"))
(public_statement (identifier) @exported)
[(variable_declaration attribute: (type_qualifier "public")) (derived_type_definition (derived_type_statement (access_specifier "public")))] @public
[(variable_declaration attribute: (type_qualifier "private")) (derived_type_definition (derived_type_statement (access_specifier "private")))] @private

[(internal_procedures) (preproc_if) (preproc_ifdef) (preproc_elif) (preproc_else) (ERROR)] @enter
