; Names and members.
(identifier) @n = (name @n)
(attribute object: (_) @x attribute: (_) @n) = (member @x @n)
[(identifier) (attribute)] @n -> (use @n)
[(keyword_argument name: (_) @n) (import_statement) @n (future_import_statement) @n (import_from_statement module_name: (_) @n)] -> (skip @n)

; Calls.
(call function: (identifier) @f (#eq? @f "super")) = super
(call function: (identifier) @f arguments: (argument_list . (identifier) @x .) (#eq? @f "type") (#eq? @x "self")) = own-type
(call function: [(identifier) @f (attribute attribute: (_) @f)] arguments: (argument_list . (_) @t) (#eq? @f "cast")) = (type @t)
(call function: [(identifier) @f (attribute attribute: (_) @f)] arguments: (argument_list (keyword_argument name: (_) @k value: (_) @t))
  (#eq? @f "TypeVar") (#eq? @k "bound")) = (type @t)
(call function: [(identifier) @f (attribute attribute: (_) @f)] (#any-of? @f "TypeVar" "getattr")) = nothing
(call function: (subscript value: (_) @f subscript: (_) @t) (#match? @f "(^|\\.)[A-Z][a-z]\\w*$")) = (call @f)
(call function: (_) @f arguments: (argument_list . [(identifier) (attribute) (call) (list_comprehension)] @first)) = (call @f @first)
(call function: (_) @f arguments: (generator_expression) @first) = (call @f @first)
(call function: (_) @f) = (call @f)
(decorator [(identifier) (attribute)] @f) = (call @f)

; Other expressions.
[(parenthesized_expression (_) @x) (await (_) @x) (named_expression value: (_) @x) (assignment right: (_) @x)] = @x
[(conditional_expression . (_) @x (_) @y .) (boolean_operator left: (_) @x right: (_) @y)] = (union @x @y)
(subscript value: (_) @x subscript: (slice)) = @x
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] (#any-of? @g "Union" "Optional" "Annotated" "Callable")) @t = (type @t)
(subscript value: (_) @x) = (last @x)
(binary_operator left: (_) @x operator: ["+" "%"]) = @x
[(string) (concatenated_string) (integer) (float) (true) (false)] = (foreign "")
[(list . (_)? @x) (set . (_) @x) (list_comprehension body: (_) @x) (set_comprehension body: (_) @x) (generator_expression body: (_) @x)] = (foreign "list" @x)
[(dictionary . (pair key: (_) @k value: (_) @v)?) (dictionary_comprehension body: (pair key: (_) @k value: (_) @v))] = (foreign "dict" @k @v)
[(tuple) (expression_list)] @items = (foreign "tuple" (each @items))
(lambda body: (_) @x) = (function @x)

; Annotations.
(type (_) @t) = (type @t)
[(type (_) @t) (parenthesized_expression (_) @t)] as (type @t)
([(identifier) @n (attribute attribute: (_) @n)] (#eq? @n "Self")) as self
(string (string_content) @n) as (instance (dotted @n))
[(binary_operator left: (_) @a right: (_) @b) (union_type . (_) @a (_) @b .)] as (union (type @a) (type @b))
(member_type (type (_) @x) (identifier) @n) as (instance (member @x @n))
(generic_type . (_) @g (type_parameter . (type (_) @t)) (#any-of? @g "type" "Type")) as (or @t (type @t))
(generic_type . (_) @g (type_parameter . (_) @t) (#any-of? @g "Optional" "Annotated" "ClassVar" "Final")) as (type @t)
(generic_type . (_) @g (type_parameter (_) @t .) (#eq? @g "Callable")) as (function (type @t))
(generic_type . (_) @g (type_parameter) @args (#eq? @g "Union")) as (union (types @args))
(generic_type . (_) @g (type_parameter . (_) @t . (type (ellipsis)))) as (foreign "list" (type @t))
(generic_type . (_) @g (type_parameter) @args (#eq? @g "Tuple")) as (foreign "tuple" (types @args))
(generic_type . (_) @g (type_parameter) @args) as (instance @g (types @args))
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] subscript: (_) @t (#any-of? @g "type" "Type")) as (or @t (type @t))
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] subscript: (_) @t (#any-of? @g "Optional" "Annotated" "ClassVar" "Final")) as (type @t)
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] subscript: (_) @t . (#eq? @g "Callable")) as (function (type @t))
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] . subscript: (_) @a . subscript: (_)? @b . subscript: (_)? @c (#eq? @g "Union"))
  as (union (type @a) (type @b) (type @c))
(subscript value: (_) @g . subscript: (_) @a . subscript: (ellipsis)) as (foreign "list" (type @a))
(subscript value: [(identifier) @g (attribute attribute: (_) @g)] . subscript: (_) @a . subscript: (_)? @b . subscript: (_)? @c (#any-of? @g "Tuple" "tuple"))
  as (foreign "tuple" (type @a) (type @b) (type @c))
(subscript value: (_) @g . subscript: (_) @a . subscript: (_) @b) as (instance @g (type @a) (type @b))
(subscript value: (_) @g subscript: (_) @a) as (instance @g (type @a))

; Functions. A property stands for what it returns.
(function_definition return_type: (_) @t) @f = (function (or @t (returned @f)))
(function_definition) @f = (function (returned @f))
(decorated_definition (decorator [(identifier) @d (attribute attribute: (_) @d)]) definition: (function_definition name: (_) @n) @f
  (#match? @d "property$")) -> (define @n (apply @f))
(function_definition name: (_) @n) @f -> [(bind @n @f) hoisted-function]
(lambda) -> hoisted-function
(return_statement (_) @x) -> (return @x)
(yield . "yield" . (_) @x) -> (return (foreign "Generator" @x))

; Parameters. A test's are its fixtures.
(parameters . (identifier) @n (#eq? @n "self")) -> (bind @n self)
(parameters . [(identifier) @n (typed_parameter . (identifier) @n)] (#eq? @n "cls")) -> (alias @n own-type)
(parameters . (typed_parameter . (identifier) @n) (#eq? @n "self")) -> (bind @n self)
(function_definition name: (_) @f parameters: (parameters (identifier) @n) (#match? @f "^test"))
  -> (expect @n (apply (member (module "<fixtures>") @n)))
(decorated_definition (decorator) @d definition: (function_definition parameters: (parameters (identifier) @n)) (#match? @d "^@(\\w+\\.)?fixture"))
  -> (expect @n (apply (member (module "<fixtures>") @n)))
[(parameters (identifier) @n (#not-any-of? @n "self" "cls")) (parameters (_) (identifier) @n (#eq? @n "cls")) (lambda_parameters (identifier) @n)]
  -> (bind @n (expected @n))
(typed_parameter . (identifier) @n type: (_) @t (#not-any-of? @n "self" "cls")) -> (bind @n @t)
(parameters (_) (typed_parameter . (identifier) @n type: (_) @t) (#eq? @n "cls")) -> (bind @n @t)
(typed_default_parameter name: (_) @n type: (_) @t) -> (bind @n @t)
(default_parameter name: (_) @n value: (_) @x) -> (bind @n @x)
[(parameters [(list_splat_pattern (identifier) @n) (typed_parameter (list_splat_pattern (identifier) @n) type: (_) @t)])
 (parameters [(dictionary_splat_pattern (identifier) @n) (typed_parameter (dictionary_splat_pattern (identifier) @n) type: (_) @t)])] -> (bind @n (foreign "list" @t))

; Classes.
(class_definition name: (_) @n) -> (bind @n nothing)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @t)) -> (extends (type @t))

; Variables. In a branch, an assignment adds to what a name may be.
[(pattern_list (_) @p) (tuple_pattern (_) @p) (list_pattern (_) @p) (tuple (_) @p)] <- (bind @p (item it @p))
(as_pattern_target (_) @p) <- (bind @p it)
(attribute object: (identifier) @self attribute: (_) @n (#any-of? @self "self" "cls")) <- (field @n it)
(assignment left: (_) @p type: (_) @t right: (_)? @x) -> (bind @p (or @t @x))
[(assignment left: (_) @p !type right: (_) @x) (named_expression name: (_) @p value: (_) @x)] -> (bind @p @x)
(type_alias_statement left: (type (identifier) @n) right: (_) @t) -> (define @n @t)
[(for_statement left: (_) @p right: (_) @x) (for_in_clause left: (_) @p right: (_) @x)] -> (bind @p (first @x))
(with_item value: (as_pattern . (_) @x alias: (_) @p)) -> (bind @p (or (apply (member @x "__enter__")) (apply (member @x "__aenter__")) @x))
(except_clause (as_pattern . (_) @t alias: (_) @p)) -> (bind @p (type @t))
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] -> hoisted-scope
[(if_statement) (elif_clause) (else_clause) (except_clause) (case_clause)] -> branch
(if_statement condition: (call function: (_) @f arguments: (argument_list . (identifier) @n . (_) @t)) consequence: (_) @body (#eq? @f "isinstance"))
  -> (narrow @n @body (type @t))
(elif_clause condition: (call function: (_) @f arguments: (argument_list . (identifier) @n . (_) @t)) consequence: (_) @body (#eq? @f "isinstance"))
  -> (narrow @n @body (type @t))
(boolean_operator left: (call function: (_) @f arguments: (argument_list . (identifier) @n . (_) @t)) operator: "and" right: (_) @rest (#eq? @f "isinstance"))
  -> (narrow @n @rest (type @t))
(assert_statement . (call function: (_) @f arguments: (argument_list . (identifier) @n . (_) @t)) (#eq? @f "isinstance")) -> (bind @n (type @t))
(tuple) @types as (union (types @types))

; Imports, which a module's importers see too.
(import_statement name: (dotted_name . (identifier) @n)) -> (alias @n (module @n))
(import_statement name: (dotted_name) @m) -> (import-package (module @m))
(import_statement name: (aliased_import name: (_) @m alias: (_) @n)) -> [(alias @n (module @m)) (export @n (module @m))]
(import_from_statement module_name: (_) @m name: [(dotted_name (identifier) @name @n) (aliased_import name: (dotted_name (identifier) @name) alias: (_) @n)])
  -> [(alias @n (member (module @m) @name)) (export @n (member (module @m) @name)) (skip @name)]
(import_from_statement module_name: (_) @m (wildcard_import)) -> [(import-all (module @m)) (export-all (module @m))]
