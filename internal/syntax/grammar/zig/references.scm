; Names and members. A file is a struct.
(identifier) @n = (name @n)
(field_expression object: (_) @x member: (_) @n) = (member @x @n)
(field_expression member: (_) @n) @x = (member (expected @x) @n)
(builtin_function (builtin_identifier) @f (arguments . (string) @m) (#eq? @f "@import")) = (module @m)
(builtin_function (builtin_identifier) @f (#eq? @f "@This")) = (or own-type (module ""))
(builtin_function (builtin_identifier) @f (arguments . (_) @t) (#eq? @f "@as")) = (type @t)
[(identifier) (field_expression)] @n -> (use @n)

; Calls.
(call_expression function: (field_expression) @f . (_) @a . (_)? @b (#match? @f "^std\\.(\\w+\\.)*[A-Z]\\w*$")) = (foreign "" (type @a) (or (type @b) (type @a)))
(call_expression function: (_) @f) = (call @f)

; Other expressions, and types. A pointer, an optional and an error union stand for what they hold.
[(parenthesized_expression (_) @x) (try_expression (_) @x) (catch_expression . (_) @x) (null_coercion_expression (_) @x) (dereference_expression (_) @x)
 (unary_expression argument: (_) @x) (binary_expression left: (_) @x operator: "orelse") (comptime_expression (_) @x)
 (pointer_type (_) @x .) (nullable_type (_) @x) (error_union_type ok: (_) @x)] = @x
(index_expression object: (_) @x index: (range_expression)) = @x
(index_expression object: (_) @x) = (last @x)
(struct_initializer . (_) @t) = (type @t)
[(slice_type (_) @t .) (array_type (_) @t .)] = (foreign "slice" (type @t))
[(string) (integer) (float)] = (foreign "")

; Functions.
(function_declaration name: (_) @n type: (_) @t) -> [(define @n (function (type @t))) function]
(test_declaration) -> function
(parameter name: (_) @n type: (_) @t) -> (bind @n (type @t))

; Variables. What a file imports, its importers may see too.
[(block) (if_statement) (if_expression) (while_statement) (while_expression) (for_statement) (for_expression) (switch_case) (catch_expression)] -> scope
[(struct_declaration) (union_declaration) (enum_declaration)] -> hoisted-scope
(variable_declaration ["const" "var"] . (identifier) @n type: (_) @t) -> (bind @n (type @t))
(variable_declaration ["const" "var"] . (identifier) @n !type "=" . (_) @x (#not-match? @x "^(@import|@This)[\\w(./)\"-]*$|^\\w+(\\.\\w+)+$")) -> (bind @n @x)
(variable_declaration ["const" "var"] . (identifier) @n !type "=" . (_) @x (#match? @x "^(@import|@This)[\\w(./)\"-]*$|^\\w+(\\.\\w+)+$")) -> (alias @n @x)
(source_file (variable_declaration "pub" (identifier) @n . "=" . (_) @x)) -> (export @n @x)
(variable_declaration type: (_) @t [(call_expression function: (field_expression !object) @x) (try_expression (call_expression function: (field_expression !object) @x))])
  -> (expect @x (type @t))
[(if_statement condition: (_) @x . (payload (identifier) @n)) (if_expression condition: (_) @x . (payload (identifier) @n))
 (while_statement condition: (_) @x . (payload (identifier) @n)) (while_expression condition: (_) @x . (payload (identifier) @n))] -> (expect @n @x)
[(for_statement . (_) @x (payload . (identifier) @n)) (for_expression . (_) @x (payload . (identifier) @n))] -> (expect @n (first @x))
(payload (identifier) @n) -> (bind @n (expected @n))
(container_field name: (_) @n type: (_) @t) -> (define @n (type @t))
(source_file (container_field name: (_) @n)) -> (export @n (symbol @n nothing))
(using_namespace_declaration (_) @m) -> [(import-all @m) (export-all @m)]
