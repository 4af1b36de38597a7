// Used by `make lint-js`, which runs ESLint from the project's root.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/testdata/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    // Scripts that run in a browser.
    files: ['**/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: {
      // tsc reports undefined names, and knows the ones that .d.ts files declare.
      'no-undef': 'off',
      // A script's top-level function is called from Go.
      'no-unused-vars': ['error', { vars: 'local' }],
    },
  },
  {
    // The pages for people and the extension are made of modules.
    files: ['**/page/*.js', 'internal/extension/source/*.js'],
    languageOptions: { sourceType: 'module' },
  },
  {
    // Development tools that run in Node.js.
    files: ['**/*.mjs'],
    languageOptions: { globals: globals.node },
  },
];
