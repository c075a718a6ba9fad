(signature name: (_) @name) @function @clause
(function name: (_) @name . (patterns)? . (match) @body) @function @clause
(function . (infix operator: (_) @name) . (match) @body) @function @clause
(bind name: (_) @name . (match) @body) @function @clause
(foreign_import signature: (signature name: (_) @name)) @function
(pattern_synonym [(signature synonym: (constructor) @name) (equation synonym: [(constructor) @name (apply function: (constructor) @name)])]) @function @clause

(data_type name: (_) @name constructors: (data_constructors (data_constructor) "|" (data_constructor)) @body) @enum
(data_type name: (_) @name constructors: (_)? @body @enter) @struct
(newtype name: (_) @name constructor: (_) @body) @struct
(type_synomym name: (_) @name) @type_alias
(type_family name: (_) @name) @type_alias
(data_family name: (_) @name) @type_alias
(class name: (_) @name declarations: (_)? @body @enter) @trait
(instance patterns: (_) @owner declarations: (_) @enter) @members

; A record's fields belong to its type, whichever constructor has them.
(data_constructor constructor: [(prefix name: (_) @name) (infix operator: (_) @name)]) @constant
(data_constructor constructor: (record name: (_) @name @constant fields: (_)? @enter))
(gadt_constructor name: (_) @name) @constant
(newtype constructor: (newtype_constructor name: (_) @name @constant field: (record)? @enter))
(field name: (field_name) @name) @field

(haskell (header exports: (_)) declarations: (_) @private)
(header exports: (exports (export [variable: (_) @exported type: (_) @exported pattern: (_) @exported operator: (prefix_id (_) @exported)])))
[(declarations) (ERROR)] @enter
