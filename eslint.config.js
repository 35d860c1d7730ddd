import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript-eslint';

/** Data flows one way: each folder, and the others that it may import beside `src/core`. */
const MAY_IMPORT = {
  'src/core': [],
  'src/solver': [],
  'src/kubernetes': [],
  'src/controllers': ['src/kubernetes', 'src/solver'],
  'src/rules': [],
  'src/simulate': [],
  'src/policy': ['src/rules'],
  'src/engine': ['src/controllers', 'src/rules', 'src/simulate', 'src/policy'],
  'src/output': ['src/kubernetes'],
  'src/store': ['src/controllers', 'src/engine', 'src/kubernetes', 'parsers'],
  'src/cluster': ['src/controllers', 'src/engine', 'src/kubernetes', 'parsers'],
  parsers: ['src/controllers', 'src/kubernetes'],
};

/** These touch no file, clock or database, and so import no package. */
const PURE = ['src/core', 'src/solver', 'src/kubernetes', 'src/controllers', 'src/rules', 'src/simulate'];

/** The files that may name every controller. */
const REGISTRIES = ['src/controllers/registry.ts', 'parsers/decode.ts', 'parsers/kinds.ts', 'src/index.ts'];
const SHARED_PARSERS = ['input', 'kubernetes'];

const partsOf = (file) => relative(import.meta.dirname, file).split(sep);
const folderOf = ([top, second, third]) => (top === 'src' && third ? `src/${second}` : top);

function controllerOf([top, second, third, fourth]) {
  if (top === 'parsers') return third && !SHARED_PARSERS.includes(second) ? second : null;
  return second === 'controllers' && fourth ? third : null;
}

function complaintAbout(from, to) {
  const [own, target] = [folderOf(from), folderOf(to)];
  const controller = controllerOf(to);
  if (controller && controller !== controllerOf(from) && !REGISTRIES.includes(from.join('/')))
    return `Only a registry may name the ${controller} controller.`;
  if (target === own || target === 'src/core') return null;
  const allowed = MAY_IMPORT[own]?.includes(target) ?? target !== 'src/cli';
  return allowed ? null : `${own} may not import ${target}.`;
}

const layers = {
  create(context) {
    const from = partsOf(context.filename);
    function check({ source }) {
      if (typeof source?.value !== 'string' || source.value.endsWith('package.json')) return;
      const impure = PURE.includes(folderOf(from)) ? `${folderOf(from)} may import no package.` : null;
      const message = source.value.startsWith('.')
        ? complaintAbout(from, partsOf(resolve(dirname(context.filename), source.value)))
        : impure;
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

const HARD_TO_READ = [
  {
    selector: ':not(ExpressionStatement, ForStatement) > AssignmentExpression',
    message: 'Make the assignment a statement of its own.',
  },
  {
    selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]',
    message: 'Declare each variable by itself.',
  },
  {
    selector: 'AssignmentExpression[left.type="ArrayPattern"][right.type="ArrayExpression"]',
    message: 'Assign each variable by itself.',
  },
];

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'parsers/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { project: { rules: { layers } } },
    rules: {
      'project/layers': 'error',
      'no-console': 'error',
      'no-nested-ternary': 'error',
      'no-restricted-syntax': ['error', ...HARD_TO_READ],
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
