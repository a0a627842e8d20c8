"""Lowers statements, and inlines functions.

A generator is inlined around its consumer: each `yield` emits the consumer's code. The names that
a loop assigns, and that are bound before it, become mutable variables.
"""

import ast
from contextlib import suppress

from .builder import Bindings, Exit, LoopState
from .expressions import Evaluator
from .library import call_library
from .mutation import get_ownership_key, is_new_object, list_aliased_names, list_mutated_names
from .scopes import (
    find_accumulator,
    inspect_scope,
    list_assigned_names,
    list_bound_names,
    list_parameters,
)
from .sequences import index_value, iterate_value
from .values import NONE, Choice, Consumer, Function, Items, Scalar, Static, UnsupportedError, Value


class Frame(Evaluator):
    """One inlined call."""

    _end: Exit
    # The targets of `break` and `continue`, for each enclosing loop.
    _loops: tuple[tuple[Exit, Exit], ...] = ()
    # What receives the yielded elements, or those of the returned iterable.
    _consume: Consumer | None = None
    _is_generator = False
    _accumulator: str | None = None

    def call_function(
        self, function: Function, arguments: list[Value], keywords: Bindings
    ) -> Value:
        """Inlines a call of `function`. The body of a generator is emitted when it is consumed."""
        frame = self._enter_function(function, arguments, keywords)
        if frame._is_generator:
            return self.builder.create_iterator(frame._run_consumer)
        if find_accumulator(function.node):
            raise UnsupportedError("only the moves function itself can build a list by appending")
        return frame._run_body()

    def iterate_call(self, function: Function, arguments: list[Value], consume: Consumer) -> None:
        """Inlines a call of `function`, and the iteration over its result."""
        frame = self._enter_function(function, arguments, {})
        if not frame._is_generator:
            frame._accumulator = find_accumulator(function.node)
        frame._run_consumer(consume)

    def _enter_function(
        self, function: Function, arguments: list[Value], keywords: Bindings
    ) -> "Frame":
        node = function.node
        if node in self.callers:
            raise UnsupportedError("recursion is not supported")
        scope = inspect_scope(node)
        parameters = list_parameters(node)
        arguments = [*function.bound_arguments, *arguments]
        names = parameters + [parameter.arg for parameter in node.args.kwonlyargs]
        named = names[max(len(arguments), len(node.args.posonlyargs)) :]
        bindings = function.defaults | keywords | dict(zip(parameters, arguments, strict=False))
        has_extra = len(arguments) > len(parameters) or not keywords.keys() <= set(named)
        if has_extra or bindings.keys() != set(names):
            raise UnsupportedError("the arguments do not match the parameters")
        frame = Frame(self.builder, scope.local_names, function.resolve, (*self.callers, node))
        frame.bindings = bindings
        frame._is_generator = scope.is_generator
        return frame

    def _run_consumer(self, consume: Consumer) -> None:
        self._consume = consume
        self._run_body()

    def _run_body(self) -> Value:
        node = self.callers[-1]
        if isinstance(node, ast.Lambda) and self._consume is None:
            return self.evaluate(node.body)
        self._end = Exit(self.builder)
        if isinstance(node, ast.Lambda):
            self._execute_return(node.body)
        else:
            self._execute_body([*node.body, ast.copy_location(ast.Return(None), node)])
        return self._end.close({}).get("", Scalar(0))

    def _execute_body(self, body: list[ast.stmt]) -> None:
        for node in body:
            if not self.builder.is_reachable:
                return
            try:
                self._execute(node)
            except UnsupportedError as error:
                error.node = error.node or node
                raise

    def _execute(self, node: ast.stmt) -> None:
        builder = self.builder
        # The statements of an `if` run in order, unlike those of a loop.
        if not isinstance(node, ast.If):
            for name in list_aliased_names(node, self._get_callee):
                self.bindings.pop(get_ownership_key(name), None)
        if self._accumulator and self._execute_accumulation(node):
            return
        match node:
            case ast.Assign(targets, source):
                value = self.evaluate(source)
                for target in targets:
                    self.assign_target(target, value)
                if len(targets) == 1:
                    self._record_ownership(targets[0], source)
            case ast.AnnAssign(ast.Name() as target, _, source):
                if source:
                    self.assign_target(target, self.evaluate(source))
                    self._record_ownership(target, source)
            case ast.AugAssign(ast.Subscript(ast.Name(name) as base, position), op, source):
                index = self.evaluate(position)
                old = builder.distribute(
                    self.evaluate(base), lambda option: index_value(builder, option, index)
                )
                value = self.apply_binary(op, old, self.evaluate(source))
                if not isinstance(value, Scalar):
                    raise UnsupportedError("only an integer element can be changed in place")
                self.assign_item(name, index, value)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [source], [])) if (
                self._is_local_list(name)
            ):
                value = self.evaluate(source)
                self.mutate_list(name, lambda items: Items([*items, value], list))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), []) as call) if (
                self._is_local_list(name)
            ):
                keywords = {each.arg or "**": self.evaluate(each.value) for each in call.keywords}
                self.mutate_list(
                    name, lambda old: call_library(builder, call, sorted, [Items(old)], keywords)
                )
            case ast.AugAssign(ast.Name() as target, op, source):
                value = self.apply_binary(op, self.evaluate(target), self.evaluate(source))
                if not isinstance(value, Scalar) and getattr(value, "kind", None) is not tuple:
                    raise UnsupportedError("a list cannot be changed in place")
                self.assign_target(target, value)
            case ast.Expr(ast.Yield(source)):
                self._yield_value(self.evaluate(source) if source else NONE)
            case ast.Expr(ast.YieldFrom(source)):
                # Only the consumer of the outermost function is known to have no `break`.
                iterable = self.evaluate(source, is_consumed=len(self.callers) == 1)
                iterate_value(builder, iterable, self._yield_value)
            case ast.Expr(source):
                self.evaluate(source)
            case ast.If(test, body, orelse):
                before = self.bindings

                def lower_branch(is_true: bool) -> Bindings:
                    self.bindings = dict(before)
                    self._execute_body(body if is_true else orelse)
                    return self.bindings

                self.bindings = builder.branch_bindings(self.evaluate_truth(test), lower_branch)
            case ast.For() | ast.While():
                self._execute_loop(node)
            case ast.Break():
                self._loops[-1][0].jump(self.bindings)
            case ast.Continue():
                self._loops[-1][1].jump(self.bindings)
            case ast.Return(source):
                self._execute_return(source)
            case ast.Assert(test):
                if __debug__:
                    builder.require(self.evaluate_truth(test))
            case ast.Raise():
                builder.emit("fault")
            case ast.FunctionDef(name=name, decorator_list=[]):
                self.bind_name(name, self.define_function(node))
            case ast.Pass():
                pass
            case _:
                raise UnsupportedError("this kind of statement is not supported")

    def _get_callee(self, node: ast.expr) -> object:
        """Returns the captured object that `node` names, unless any nested scope rebinds it."""
        if isinstance(node, ast.Name) and node.id not in list_bound_names(self.callers[-1]):
            with suppress(UnsupportedError):
                value = self.resolve(node.id)
                return value.content if isinstance(value, Static) else None
        return None

    def _record_ownership(self, target: ast.expr, source: ast.expr) -> None:
        if isinstance(target, ast.Name) and is_new_object(source, self._get_callee):
            self.bindings[get_ownership_key(target.id)] = NONE

    def _is_local_list(self, name: str) -> bool:
        return isinstance(self.bindings.get(name), Items | Choice)

    def _yield_value(self, value: Value) -> None:
        assert self._consume is not None
        self._consume(value)

    def _execute_accumulation(self, node: ast.stmt) -> bool:
        """Lowers `node` if it is an operation on the list that the function returns."""
        match node:
            case ast.Return(ast.Name(name)) if name == self._accumulator:
                self._end.jump({})
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [source])) if (
                name == self._accumulator
            ):
                self._yield_value(self.evaluate(source))
            case (
                ast.Assign([ast.Name(name)], source)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as source)
                | ast.AugAssign(ast.Name(name), _, source)
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend"), [source]))
            ) if name == self._accumulator:
                iterable = self.evaluate(source, is_consumed=True)
                iterate_value(self.builder, iterable, self._yield_value)
            case _:
                return False
        return True

    def _execute_return(self, source: ast.expr | None) -> None:
        is_iterated = self._consume is not None and not self._is_generator
        captured_names = dict(self.captured_names)
        value = self.evaluate(source, is_iterated) if source else NONE
        if is_iterated:
            iterate_value(self.builder, value, self._yield_value)
        # No assignment can follow on this path.
        self.captured_names = captured_names
        self._end.jump({} if self._consume else {"": value})

    def _execute_loop(self, node: ast.For | ast.While) -> None:
        builder = self.builder
        iterable = self.evaluate(node.iter) if isinstance(node, ast.For) else NONE
        repeated: list[ast.AST] = [
            *node.body,
            node.target if isinstance(node, ast.For) else node.test,
        ]
        names = list_assigned_names(repeated)
        names.update(
            x for x in list_mutated_names(repeated) if get_ownership_key(x) in self.bindings
        )
        carried: Bindings = {
            name: value
            for name, value in self.bindings.items()
            if name in names and isinstance(value, Scalar | Items)
        }
        state = LoopState(builder, node, carried)
        header = {name: value for name, value in self.bindings.items() if name not in names}
        header |= state.bindings
        end = Exit(builder)

        def lower_iteration(element: Value) -> None:
            self.bindings = dict(header)
            if isinstance(node, ast.For):
                self.assign_target(node.target, element)
            next_iteration = Exit(builder)
            self._loops += ((end, next_iteration),)
            self._execute_body(node.body)
            self._loops = self._loops[:-1]
            state.store(next_iteration.close(self.bindings))

        if isinstance(node, ast.For):
            iterate_value(builder, iterable, lower_iteration)
        else:
            exhausted = Exit(builder)
            with builder.enter_loop("loop"):
                self.bindings = dict(header)
                builder.branch(
                    self.evaluate_truth(node.test),
                    lambda is_true: lower_iteration(NONE) if is_true else exhausted.jump({}),
                )
            builder.is_reachable = False
            exhausted.close({})
        self.bindings = dict(header)
        self._execute_body(node.orelse)
        self.bindings = end.close(self.bindings)
