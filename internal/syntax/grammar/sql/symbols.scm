(create_table . (_)* . (object_reference) @name (column_definitions)? @body @enter) @struct
[(create_view (object_reference) @name (create_query) @body) (create_materialized_view (object_reference) @name (create_query) @body)] @struct
(create_type (object_reference) @name (enum_elements) @body) @enum
(create_type (object_reference) @name (column_definitions)? @body @enter) @struct
(create_function (keyword_function) . (object_reference) @name (function_body)? @body) @function
(create_trigger (keyword_trigger) . (object_reference) @name) @function
(create_index column: (_) @name) @variable
(create_sequence (keyword_sequence) . (object_reference) @name) @variable
(create_schema (keyword_schema) . (identifier) @name) @module
(column_definition name: (_) @name) @field

[(statement) (transaction) (block) (ERROR)] @enter
