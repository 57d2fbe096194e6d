import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { parse } from 'yaml';

export type Schema = Record<string, any>;

const SPEC_FILE = join(process.env.REFERENCE_DIR ?? '../shared', 'reference/openai-openapi.yaml');

/** Rewrites the two leftovers of older drafts that the spec uses although it says OpenAPI 3.1. */
function modernise(node: any, schemaName: string): any {
  if (Array.isArray(node)) return node.map((item) => modernise(item, schemaName));
  if (node === null || typeof node !== 'object') return node;
  if (node.$recursiveRef) return { $ref: `#/components/schemas/${schemaName}` };

  const schema = Object.fromEntries(
    Object.entries(node)
      .filter(
        ([key, value]) =>
          !(['nullable', '$recursiveAnchor'].includes(key) && typeof value === 'boolean'),
      )
      .map(([key, value]) => [key, modernise(value, schemaName)]),
  );
  return node.nullable === true ? { anyOf: [schema, { type: 'null' }] } : schema;
}

const document = parse(readFileSync(SPEC_FILE, 'utf8'), { maxAliasCount: -1, uniqueKeys: false });

/** The spec's `components.schemas`, by name. */
export const schemas: Record<string, Schema> = Object.fromEntries(
  Object.entries(document.components.schemas).map(([name, schema]) => [
    name,
    modernise(schema, name),
  ]),
);

const ajv = new Ajv2020({
  strict: false,
  allErrors: true,
  validateFormats: false,
  validateSchema: false,
});
ajv.addSchema({ components: { schemas } }, 'openai');

/** What is wrong with `value` as the spec's schema of that name; empty when it is valid. */
export function faultsOf(schemaName: string, value: unknown): string[] {
  const validate = ajv.getSchema(`openai#/components/schemas/${schemaName}`);
  if (!validate) throw new Error(`The spec has no schema named ${schemaName}.`);
  return validate(value)
    ? []
    : validate.errors!.map((error) => `${error.instancePath} ${error.message}`);
}

export function expectValid(schemaName: string, value: unknown): void {
  expect(faultsOf(schemaName, value), `${schemaName}: ${JSON.stringify(value)}`).toEqual([]);
}

/** The properties of a schema, with those that it takes from others. */
export function propertiesOf(schema: Schema): Record<string, Schema> {
  if (schema.$ref) return propertiesOf(schemas[schema.$ref.split('/').at(-1)]!);
  const parts: Schema[] = schema.allOf ?? schema.anyOf ?? [];
  return Object.assign({}, ...parts.map(propertiesOf), schema.properties);
}
