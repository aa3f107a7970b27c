// Before `npm pack`: TypeScript does not read JSDoc inside node_modules, so the package carries declarations.

import { execSync } from "node:child_process";
import { copyFileSync } from "node:fs";

execSync(
  "tsc js/clashlog.js js/verifier/index.js --allowJs --declaration --emitDeclarationOnly --strict --skipLibCheck" +
    " --target es2022 --module nodenext --outDir dist",
  { stdio: "inherit" },
);
for (const file of ["types.d.ts", "openapi.d.ts"]) copyFileSync(`js/${file}`, `dist/${file}`);
