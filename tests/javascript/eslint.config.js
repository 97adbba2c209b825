import js from "@eslint/js";

export default [
  js.configs.recommended,
  // The type check knows the browser's names, and so it is what finds an undefined one.
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  // These files run as one, so a name may be used only in another of them.
  { files: ["**/scripts/world/*.js", "**/proxy/page/*.js"], rules: { "no-unused-vars": ["error", { vars: "local" }], "prefer-const": "off" } },
];
