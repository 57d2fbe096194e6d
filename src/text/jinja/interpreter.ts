/**
 * Runs a parsed template by Python's rules. The library's own interpreter follows JavaScript's in
 * equality, scopes, attributes, `strip` and printing, which changes real prompts without an error.
 */
import { checkpoint } from '../../core/checkpoint.js';
import { attributeOf, itemOf, sliceOf } from './attributes.js';
import { applyFilter, passes } from './filters.js';
import { CONSTANTS, GLOBALS } from './globals.js';
import { operate } from './operators.js';
import { str, TooLong } from './printing.js';
import { WITH_BLOCK } from './source.js';
import type {
  Argument,
  Binary,
  Call,
  Expression,
  Identifier,
  Loop,
  Parameter,
  Statement,
} from './syntax.js';
import {
  type Callable,
  type Dict,
  float,
  isTrue,
  itemsOf,
  type Keywords,
  Namespace,
  textOf,
  toValue,
  tuple,
  typeName,
  type Value,
} from './values.js';

/** Loop turns in one render. Some templates scan the whole history for each message. */
const MOST_TURNS = 2_000_000;

const NO_KEYWORDS: Keywords = new Map();

interface Scope {
  readonly variables: Dict;
  readonly parent?: Scope;
}

const GLOBAL_SCOPE: Scope = { variables: new Map(GLOBALS) };

const inside = (parent: Scope): Scope => ({ variables: new Map(), parent });

/** A variable's name and its JSON. The last of a name counts, and undefined unsets it. */
export type Variable = readonly [name: Value, json: unknown];

export function renderTemplate(body: readonly Statement[], variables: Iterable<Variable>): string {
  const scope = inside(GLOBAL_SCOPE);
  for (const [name, json] of variables) {
    if (json === undefined) scope.variables.delete(name);
    else scope.variables.set(name, toValue(json));
  }
  return new Interpreter().capture(body, scope);
}

class Interpreter {
  #output = '';
  #turns = 0;

  capture(body: readonly Statement[], scope: Scope): string {
    const outer = this.#output;
    this.#output = '';
    this.#run(body, scope);
    const text = this.#output;
    this.#output = outer;
    return text;
  }

  #run(body: readonly Statement[], scope: Scope): 'Break' | 'Continue' | undefined {
    for (const node of body) {
      switch (node.type) {
        case 'Comment':
          break;
        case 'Break':
        case 'Continue':
          return node.type;
        case 'If': {
          const jump = this.#run(this.#holds(node.test, scope) ? node.body : node.alternate, scope);
          if (jump) return jump;
          break;
        }
        case 'For':
          this.#loop(node, scope);
          break;
        case 'Set': {
          const value = node.value
            ? this.#evaluate(node.value, scope)
            : this.capture(node.body, inside(scope));
          this.#assign(node.assignee, value, scope);
          break;
        }
        case 'Macro':
          scope.variables.set(node.name.value, this.#macro(node.args, node.body, scope));
          break;
        case 'CallStatement':
          if (nameOf(node.call.callee) === WITH_BLOCK) {
            const { keywords: variables } = this.#arguments(node.call.args, scope);
            const jump = this.#run(node.body, { variables, parent: scope });
            if (jump) return jump;
            break;
          }
          this.#print(
            this.#call(node.call, scope, this.#macro(node.callerArgs ?? [], node.body, scope)),
          );
          break;
        case 'FilterStatement':
          this.#print(this.#filter(node.filter, this.capture(node.body, inside(scope)), scope));
          break;
        default:
          this.#print(this.#evaluate(node, scope));
      }
    }
    return undefined;
  }

  #print(value: Value): void {
    this.#output += str(value);
  }

  /** Each turn has its own scope, so what a turn sets is gone in the next. */
  #loop({ loopvar, iterable, body, defaultBlock }: Loop, scope: Scope): void {
    const turn = (item: Value): Scope => {
      checkpoint();
      if (++this.#turns > MOST_TURNS) throw new TooLong(`its loops ran ${MOST_TURNS} times`);
      const inner = inside(scope);
      this.#assign(loopvar, item, inner);
      return inner;
    };
    const items =
      iterable.type === 'SelectExpression'
        ? itemsOf(this.#evaluate(iterable.lhs, scope)).filter((item) =>
            this.#holds(iterable.test, turn(item)),
          )
        : // Python fails on None, which `tools` is for a template that expects some.
          itemsOf(this.#evaluate(iterable, scope) ?? []);
    if (items.length === 0) this.#run(defaultBlock, inside(scope));
    for (const loop = new LoopVariable(items); loop.index < items.length; loop.index++) {
      const inner = turn(items[loop.index]);
      inner.variables.set('loop', loop);
      if (this.#run(body, inner) === 'Break') break;
    }
  }

  #assign(target: Expression, value: Value, scope: Scope): void {
    if (target.type === 'Identifier') {
      scope.variables.set(target.value, value);
    } else if (target.type === 'TupleLiteral') {
      const items = itemsOf(value);
      if (items.length !== target.value.length) {
        throw new TypeError(`cannot unpack ${items.length} values into ${target.value.length}`);
      }
      target.value.forEach((each, index) => this.#assign(each, items[index], scope));
    } else {
      const owner = target.type === 'MemberExpression' && this.#evaluate(target.object, scope);
      if (!(owner instanceof Namespace && 'property' in target && 'value' in target.property)) {
        throw new TypeError("only a namespace's attributes can be set");
      }
      owner.attributes.set(target.property.value as string, value);
    }
  }

  #macro(parameters: readonly Parameter[], body: readonly Statement[], scope: Scope): Callable {
    return (args, keywords) => {
      checkpoint();
      const inner = inside(scope);
      const others = new Map(keywords);
      parameters.forEach((parameter, index) => {
        const name = parameter.type === 'Identifier' ? parameter.value : parameter.key.value;
        let value = index < args.length ? args[index] : keywords.get(name);
        if (index >= args.length && !others.delete(name) && parameter.type !== 'Identifier') {
          value = this.#evaluate(parameter.value, inner);
        }
        inner.variables.set(name, value);
      });
      if (others.delete('caller')) inner.variables.set('caller', keywords.get('caller'));
      if (!inner.variables.has('kwargs')) inner.variables.set('kwargs', others);
      inner.variables.set('varargs', args.slice(parameters.length));
      return this.capture(body, inner);
    };
  }

  #holds(test: Expression, scope: Scope): boolean {
    return isTrue(this.#evaluate(test, scope));
  }

  #evaluate(node: Expression | undefined, scope: Scope): Value {
    switch (node?.type) {
      case undefined:
        return undefined;
      case 'Identifier':
        return lookUp(node.value, scope);
      case 'StringLiteral':
      case 'IntegerLiteral':
        return node.value;
      case 'FloatLiteral':
        return float(node.value);
      case 'ArrayLiteral':
        return node.value.map((item) => this.#evaluate(item, scope));
      case 'TupleLiteral':
        return tuple(...node.value.map((item) => this.#evaluate(item, scope)));
      case 'ObjectLiteral':
        return new Map(
          Array.from(node.value, ([key, item]) => [
            this.#evaluate(key, scope),
            this.#evaluate(item, scope),
          ]),
        );
      case 'MemberExpression': {
        const subject = this.#evaluate(node.object, scope);
        const { property } = node;
        if (property.type === 'SliceExpression') {
          const [start, stop, step] = [property.start, property.stop, property.step].map((each) =>
            this.#evaluate(each, scope),
          );
          return sliceOf(subject, start, stop, step);
        }
        return !node.computed && property.type === 'Identifier'
          ? attributeOf(subject, property.value)
          : itemOf(subject, this.#evaluate(property, scope));
      }
      case 'CallExpression':
        return this.#call(node, scope);
      case 'BinaryExpression':
        return this.#binary(node, scope);
      case 'UnaryExpression':
        return node.operator.value === 'not'
          ? !this.#holds(node.argument, scope)
          : operate(node.operator.value, 0, this.#evaluate(node.argument, scope));
      case 'FilterExpression':
        return this.#filter(node.filter, this.#evaluate(node.operand, scope), scope);
      case 'TestExpression':
        return passes(node.test.value, this.#evaluate(node.operand, scope)) !== node.negate;
      case 'SelectExpression':
        return this.#holds(node.test, scope) ? this.#evaluate(node.lhs, scope) : undefined;
      case 'Ternary':
        return this.#evaluate(
          this.#holds(node.condition, scope) ? node.trueExpr : node.falseExpr,
          scope,
        );
    }
  }

  #binary({ operator, left, right }: Binary, scope: Scope): Value {
    if (left.type === 'BinaryExpression' && left.operator.depth === operator.depth) {
      // `a < b < c` is `a < b and b < c`.
      if (operator.type === 'ComparisonBinaryOperator' && left.operator.type === operator.type) {
        return (
          this.#holds(left, scope) &&
          this.#binary({ ...left, operator, left: left.right, right }, scope)
        );
      }
      // `a + b ~ c` is `a + (b ~ c)`.
      if (operator.value === '~' && /^[+-]$/.test(left.operator.value)) {
        return this.#binary(
          { ...left, right: { ...left, operator, left: left.right, right } },
          scope,
        );
      }
    }
    const first = this.#evaluate(left, scope);
    if (operator.value === 'and') return isTrue(first) ? this.#evaluate(right, scope) : first;
    if (operator.value === 'or') return isTrue(first) ? first : this.#evaluate(right, scope);
    return operate(operator.value, first, this.#evaluate(right, scope));
  }

  #filter(filter: Identifier | Call, subject: Value, scope: Scope): Value {
    checkpoint(Array.isArray(subject) ? subject.length / 16 : 1);
    if (filter.type === 'Identifier') return applyFilter(filter.value, subject, [], NO_KEYWORDS);
    const { args, keywords } = this.#arguments(filter.args, scope);
    return applyFilter(nameOf(filter.callee), subject, args, keywords);
  }

  #call(node: Call, scope: Scope, caller?: Callable): Value {
    const callee = this.#evaluate(node.callee, scope);
    if (typeof callee !== 'function') {
      throw new TypeError(`cannot call '${nameOf(node.callee)}', which is ${typeName(callee)}`);
    }
    const { args, keywords } = this.#arguments(node.args, scope);
    return callee(args, caller ? keywords.set('caller', caller) : keywords);
  }

  #arguments(
    nodes: readonly Argument[],
    scope: Scope,
  ): { args: Value[]; keywords: Map<string, Value> } {
    const args: Value[] = [];
    const keywords = new Map<string, Value>();
    for (const node of nodes) {
      if (node.type === 'KeywordArgumentExpression') {
        keywords.set(node.key.value, this.#evaluate(node.value, scope));
      } else if (node.type === 'SpreadExpression') {
        args.push(...itemsOf(this.#evaluate(node.argument, scope)));
      } else if (node.type === 'KeywordSpreadExpression') {
        const dict = this.#evaluate(node.argument, scope);
        for (const key of itemsOf(dict)) keywords.set(textOf(key), itemOf(dict, key));
      } else {
        args.push(this.#evaluate(node as Expression, scope));
      }
    }
    return { args, keywords };
  }
}

class LoopVariable extends Namespace {
  index = 0;

  constructor(private readonly items: readonly Value[]) {
    super(new Map());
  }

  override get(name: Value): Value {
    return LOOP_ATTRIBUTES.get(name)?.(this.index, this.items);
  }
}

const LOOP_ATTRIBUTES = new Map<Value, (index: number, items: readonly Value[]) => Value>([
  ['index0', (index) => index],
  ['index', (index) => index + 1],
  ['revindex0', (index, items) => items.length - index - 1],
  ['revindex', (index, items) => items.length - index],
  ['first', (index) => index === 0],
  ['last', (index, items) => index === items.length - 1],
  ['length', (_, items) => items.length],
  ['previtem', (index, items) => items[index - 1]],
  ['nextitem', (index, items) => items[index + 1]],
]);

function lookUp(name: string, innermost: Scope): Value {
  const constant = CONSTANTS.get(name);
  if (constant !== undefined) return constant;
  for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
    const value = scope.variables.get(name);
    if (value !== undefined || scope.variables.has(name)) return value;
  }
  return undefined;
}

function nameOf(callee: Expression): string {
  const last = callee.type === 'MemberExpression' ? callee.property : callee;
  return last.type === 'Identifier' ? last.value : 'an expression';
}
