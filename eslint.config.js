import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript-eslint';

/** Data flows one way: each folder, and the others that it may import. `src` stands for the files directly in it. */
const MAY_IMPORT = {
  'src/core': ['src/kubernetes', 'src/controllers'],
  'src/solver': ['src/core'],
  'src/kubernetes': ['src/core', 'src/controllers'],
  'src/controllers': ['src/core', 'src/kubernetes', 'src/solver'],
  'src/rules': ['src/core', 'src/kubernetes', 'src/controllers'],
  'src/simulate': ['src/core', 'src/kubernetes', 'src/controllers'],
  'src/policy': ['src/core', 'src/rules'],
  'src/output': ['src/core', 'src/kubernetes', 'src/controllers'],
};
const PURE = ['src/core', 'src/solver', 'src/kubernetes', 'src/controllers', 'src/rules', 'src/simulate'];

const folderOf = (file) =>
  relative(import.meta.dirname, dirname(file))
    .split(sep)
    .slice(0, 2)
    .join('/');

const layers = {
  create(context) {
    const own = folderOf(context.filename);
    function check({ source }) {
      if (typeof source?.value !== 'string' || source.value.endsWith('/package.json')) return;
      const local = source.value.startsWith('.');
      const target = local ? folderOf(resolve(dirname(context.filename), source.value)) : source.value;
      const allowed = local
        ? target === own || (MAY_IMPORT[own]?.includes(target) ?? (target !== 'src/cli' || own === target))
        : !PURE.includes(own);
      if (!allowed) context.report({ node: source, message: `${own} may not import ${target}.` });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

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
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
