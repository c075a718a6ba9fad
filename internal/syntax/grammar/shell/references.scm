; A command calls the function of its name, as does one that is handed to trap.
(command name: (command_name (word) @c) . argument: (word) @f (#eq? @c "trap")) = (call (global @f))
(command name: (command_name (word) @f) (#match? @f "^[\\w:.-]*\\w$")) = (call (global @f))
[(simple_expansion (variable_name) @n) (expansion (variable_name) @n)] -> (use (name @n))

(function_definition) -> function
(declaration_command "local" [(variable_name) @n (variable_assignment name: (_) @n)]) -> (bind @n nothing)
(command name: (command_name (word) @c) . argument: [(word) @path (string (string_content) @path .)] (#any-of? @c "source" ".")) -> (import-all (module @path))
