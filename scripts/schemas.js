// Writes the JSON Schemas, and the table of statuses. With --check, fails if one is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';
import { z } from 'zod';

const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const DIALECT = 'http://json-schema.org/draft-07/schema#';

/** Objects stay open, since a later report may have more fields. */
function schemaOfInterface(file, name) {
  const program = ts.createProgram([file], {
    strict: true,
    types: [],
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es5.d.ts'],
  });
  const checker = program.getTypeChecker();
  const definitions = {};

  function objectOf(type) {
    const fields = type.getProperties();
    if (!fields.length) return { type: 'object' };
    const described = (field) => ({
      description: ts.displayPartsToString(field.getDocumentationComment(checker)) || undefined,
      ...schemaOf(checker.getTypeOfSymbol(field)),
    });
    return {
      type: 'object',
      properties: Object.fromEntries(fields.map((field) => [field.name, described(field)])),
      required: fields.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map((field) => field.name),
    };
  }

  function schemaOf(type) {
    const primitive = checker.typeToString(type);
    if (['string', 'number', 'boolean', 'null'].includes(primitive)) return { type: primitive };
    if (type.isLiteral()) return { const: type.value };
    if (type.isUnion()) {
      const members = type.types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map(schemaOf);
      if (members.every((member) => 'const' in member)) return { enum: members.map((member) => member.const).sort() };
      return { anyOf: members.sort((a, b) => Number(a.type === 'null') - Number(b.type === 'null')) };
    }
    if (checker.isArrayType(type)) return { type: 'array', items: schemaOf(checker.getTypeArguments(type)[0]) };
    if (!(type.flags & ts.TypeFlags.Object)) throw new Error(`No JSON Schema is known for the type ${primitive}.`);
    if (!type.isClassOrInterface()) return objectOf(type);
    definitions[type.symbol.name] ??= objectOf(type);
    return { $ref: `#/definitions/${type.symbol.name}` };
  }

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return { ...objectOf(checker.getDeclaredTypeOfSymbol(exported.find((each) => each.name === name))), definitions };
}

const { outputFiles } = await build({
  stdin: {
    contents:
      "export * from './parsers/timeline/row.js'; export * from './src/controllers/timeline/model/statuses.js';",
    resolveDir: pathOf(''),
  },
  bundle: true,
  format: 'esm',
  write: false,
  // A module with no path cannot look a package up.
  alias: { zod: import.meta.resolve('zod') },
  external: ['file:*'],
});
const { rowSchema, STATUSES } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const report = {
  $schema: DIALECT,
  title: 'The report of rollout-replay check',
  ...schemaOfInterface(pathOf('src/core/report.ts'), 'Report'),
};

const event = {
  $schema: DIALECT,
  title: 'One event of rollout-replay watch, or of check --follow',
  ...schemaOfInterface(pathOf('src/core/live-event.ts'), 'LiveEvent'),
};

const ROW = { $ref: '#/definitions/row' };
const timeline = {
  $schema: DIALECT,
  title: 'An open timeline for rollout-replay: one line, or an array of them',
  anyOf: [ROW, { type: 'array', items: ROW }],
  definitions: { row: { ...z.toJSONSchema(rowSchema, { target: 'draft-7', io: 'input' }), $schema: undefined } },
};

const code = (word) => `\`${word}\``;
const statuses = Object.entries(STATUSES).map(
  ([status, { means, next }]) => `| ${code(status)} | ${means} | ${next.map(code).join(', ')} |\n`,
);

const files = {
  'schemas/report.schema.json': JSON.stringify(report),
  'schemas/event.schema.json': JSON.stringify(event),
  'schemas/timeline.schema.json': JSON.stringify(timeline),
  'docs/timeline.md': readFileSync(pathOf('docs/timeline.md'), 'utf8').replace(
    /^\| Status .*\n(?:\|.*\n)+/m,
    `| Status | Means | May become |\n| - | - | - |\n${statuses.join('')}`,
  ),
};
for (const [name, text] of Object.entries(files)) {
  const path = pathOf(name);
  const fresh = await format(text, { ...(await resolveConfig(path)), filepath: path });
  if (!process.argv.includes('--check')) writeFileSync(path, fresh);
  else if (readFileSync(path, 'utf8') !== fresh) {
    console.error(`${name} is stale: run npm run schemas.`);
    process.exitCode = 1;
  }
}
