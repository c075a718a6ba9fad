; Names. One that is no local variable is a call on self.
((identifier) @n (#any-of? @n "dup" "clone")) = (local @n (union (call (global @n)) self))
(identifier) @n = (local @n (call (global @n)))
(constant) @n = (global @n)
(self) = self
(instance_variable) @n = (member self @n)
(scope_resolution scope: (_) @x name: (_) @n) = (member @x @n)
(scope_resolution name: (_) @n) = (member (module "") @n)
[(constant) (scope_resolution)] @n -> (use @n)
[(alias) (undef) (setter)] @n -> (skip @n)

; Calls.
(call receiver: [(constant) (scope_resolution)] @t method: (_) @n (#eq? @n "new")) = (call (instance @t))
(call receiver: (self) method: (_) @n (#eq? @n "class")) = own-type
[(call !receiver method: (_) @n (#eq? @n "new")) (call receiver: (_) @t method: (_) @n (#eq? @n "new") (#any-of? @t "self" "self.class"))] = (call own-type)
(call receiver: (_) @x method: (_) @n (#any-of? @n "dup" "clone")) = (union (call (member @x @n)) @x)
(call receiver: (_) @x method: (_) @n) = (call (member @x @n))
(call method: [(identifier) (constant)] @n) = (call (global @n))
[(call method: (identifier) @n (#any-of? @n "new" "class"))] -> (skip @n)
(assignment left: (call method: (_) @n)) -> (skip @n)

; Other expressions.
[(parenthesized_statements (_) @x .) (assignment right: (_) @x) (body_statement (_) @x .) (block_body (_) @x .) (begin (_) @x .)] = @x
[(operator_assignment left: (_) @x right: (_) @y) (binary left: (_) @x operator: ["||" "or"] right: (_) @y)] = (or @y @x)
(conditional consequence: (_) @x alternative: (_) @y) = (union @x @y)
(element_reference object: (_) @x) = (last @x)
(array . (_)? @x) = (foreign "Array" @x)
(hash) = (foreign "Hash" nothing)
[(string) (integer) (float) (regex) (simple_symbol) (string_array) (symbol_array) (true) (false) (range)] = (foreign "")

; Methods.
[(method name: (_) @n body: (_)? @body) (singleton_method name: (_) @n body: (_)? @body)] @f -> [(define @n (function (union @body (returned @f)))) function]
(return (argument_list . (_) @x .)) -> (return @x)
(call !receiver method: (_) @f arguments: (argument_list (simple_symbol) @n) (#match? @f "^attr_")) -> (define @n (function (member self "@" @n)))

; Variables.
[(block) (do_block) (lambda)] -> scope
[(if) (unless) (elsif) (else) (when) (rescue) (if_modifier) (unless_modifier)] -> branch
[(method_parameters (identifier) @n) (lambda_parameters (identifier) @n) (splat_parameter name: (_) @n) (hash_splat_parameter name: (_) @n)
 (block_parameter name: (_) @n) (destructured_parameter (identifier) @n) (left_assignment_list (identifier) @n) (exception_variable (identifier) @n)
 (for pattern: (identifier) @n)] -> (bind @n nothing)
[(optional_parameter name: (_) @n value: (_) @x) (keyword_parameter name: (_) @n value: (_)? @x)] -> (bind @n @x)
(call receiver: (_) @x method: (_) @n block: (_ parameters: (_) @params)) -> (expect @params (parameter (member @x @n) 0))
(block_parameters (identifier) @n) @params -> (bind @n (parameter (expected @params) @n))
(assignment left: (identifier) @n right: (_) @x) -> (bind @n @x)
(operator_assignment left: (identifier) @n operator: "||=" right: (_) @x) -> (bind @n (or (local @n nothing) @x))
(assignment left: (constant) @n right: (_) @x) -> (define @n @x)
[(assignment left: (instance_variable) @n right: (_) @x) (operator_assignment left: (instance_variable) @n operator: "||=" right: (_) @x)] -> (field @n @x)

; Classes.
(superclass (_) @t) -> (extends (type @t))
(call !receiver method: (_) @f arguments: (argument_list [(constant) (scope_resolution)] @t) (#any-of? @f "include" "extend" "prepend")) -> (implements (type @t))
